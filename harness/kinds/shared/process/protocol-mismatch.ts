/** Tells, from a protocol probe, that the worker speaks something other than what the run sent. */

import { type EventFields, isHttp2, type ProtocolName } from '../../../core/history/events.js';
import type { History } from '../../../core/history/history.js';
import type { ProtocolPlan } from '../../../core/world/spec.js';
import type { Finding } from '../../../judge/rule.js';

type Probed = EventFields['protocol-probed'];
type Spoken = Probed['spoken'][number];

const NAMES: Readonly<Record<ProtocolName, string>> = {
  http: 'plain HTTP/1.1',
  https: 'HTTP/1.1 over TLS',
  h2c: 'HTTP/2 without TLS',
  h2: 'HTTP/2 over TLS',
  grpc: 'gRPC',
};

const nameOf = ({ name, tls }: Spoken): string => `${NAMES[name]}${name === 'grpc' && tls ? ' over TLS' : ''}`;

export function protocolMismatch(history: History, sent: ProtocolPlan): Pick<Finding, 'cause' | 'fix'> | undefined {
  const [probed] = history.all('protocol-probed');
  return (
    probed &&
    mismatchIn(
      probed,
      sent,
      history.requests.some(({ outcome }) => outcome === 'rejected'),
    )
  );
}

/** `wasRejected`: the run's own requests got responses, which a probe may be too brief to see. */
export function mismatchIn(
  { spoken, tlsError }: Probed,
  sent: ProtocolPlan,
  wasRejected = false,
): Pick<Finding, 'cause' | 'fix'> | undefined {
  const own = { name: sent.name, tls: sent.tls !== undefined };
  // Many a TLS server answers plain HTTP with a 400, and a gRPC server answers other HTTP/2 with a 415.
  const secure = spoken.filter(({ tls }) => tls);
  if (secure.length === 0 && tlsError) return refusedHandshake(tlsError, own);
  const candidates = secure.length > 0 ? secure : spoken;
  const [likeliest] = candidates;
  if (!likeliest) return undefined;
  const speaksOwn =
    likeliest.tls === own.tls &&
    (candidates.some(({ name }) => name === own.name) || (wasRejected && own.name !== 'grpc'));
  if (speaksOwn && !(likeliest.name === 'grpc' && isHttp2(own.name) && own.name !== 'grpc')) return undefined;

  const needsTls = likeliest.name === 'grpc' && likeliest.tls;
  return {
    cause: `The worker speaks ${nameOf(likeliest)}, and was sent ${nameOf(own)}.`,
    fix: `Try --protocol ${likeliest.name}${needsTls ? ' --tls' : ''}. In a file, that is protocol: ${likeliest.name}${needsTls ? ' and tls: true' : ''} under worker.`,
  };
}

function refusedHandshake(alert: string, own: Spoken): Pick<Finding, 'cause' | 'fix'> {
  const option = /certificate|unknown ca/.test(alert)
    ? '--client-cert and --client-key'
    : '--server-name, or else --client-cert';
  const protocol = own.tls
    ? ''
    : own.name === 'grpc'
      ? '--tls with '
      : `--protocol ${own.name === 'h2c' ? 'h2' : 'https'} with `;
  return {
    cause: `The worker speaks TLS, and refused the handshake: "${alert}".`,
    fix: `Try ${protocol}${option}. In a file, these are protocol and tls under worker.`,
  };
}
