/** The keys that say how requests and probes reach the worker. */

import * as z from 'zod';
import { addIssue, section } from '../../core/config/objects.js';
import { flag, nonEmptyText, oneOf, textLike } from '../../core/config/scalars.js';
import { PROTOCOL_NAMES } from '../../core/history/events.js';
import { mapDefined } from '../../core/primitives/amounts.js';
import { healthCheckOf } from '../../core/world/protocol.js';
import type { ProtocolPlan } from '../../core/world/spec.js';

const tls = section({
  serverName: textLike(
    /^(?![\d.]+$)[\w.-]+$/,
    'a host name, such as shop.example. The connection still goes to loopback',
  )
    .optional()
    .describe('Sent in the handshake and as the Host. By default, localhost.'),
  cert: nonEmptyText.optional().describe("A client certificate in PEM format, from the worker's folder."),
  key: nonEmptyText.optional().describe("The certificate's key, unless it is in the same file."),
}).superRefine(({ cert, key }, context) => {
  if (key !== undefined && cert === undefined) addIssue(context, 'has no certificate. Give that too.', 'key');
});

export const protocolKeys = {
  protocol: oneOf(PROTOCOL_NAMES).optional().describe('What the worker speaks. By default, http.'),
  tls: z
    .union([flag, tls])
    .optional()
    .describe('For https and h2, the settings of TLS. For grpc, this also turns TLS on.'),
  proto: z
    .union([nonEmptyText, z.array(nonEmptyText)])
    .optional()
    .describe("For grpc: the .proto files that describe the messages, from the worker's folder."),
};

export const grpcProbe = z
  .union([z.literal(true), textLike(/^[\w./-]+$/, 'true, or the name of a service, such as shop.Orders')])
  .optional()
  .describe(
    'Ask the gRPC health service, about this service or with true about the whole server. It must say SERVING.',
  );

export type ProtocolSettings = z.output<z.ZodObject<typeof protocolKeys>>;

export function checkProtocol({ protocol = 'http', tls, proto }: ProtocolSettings, context: z.RefinementCtx): void {
  if (tls && (protocol === 'http' || protocol === 'h2c'))
    addIssue(
      context,
      `does not apply to the protocol ${protocol}. Choose ${protocol === 'http' ? 'https' : 'h2'}.`,
      'tls',
    );
  if (tls === false && (protocol === 'https' || protocol === 'h2'))
    addIssue(
      context,
      `cannot be off for the protocol ${protocol}. Choose ${protocol === 'h2' ? 'h2c' : 'http'}.`,
      'tls',
    );
  if (proto !== undefined && protocol !== 'grpc')
    addIssue(context, 'applies only to the protocol grpc. Choose that.', 'proto');
}

export function protocolPlan({ protocol: name = 'http', tls, proto }: ProtocolSettings): ProtocolPlan {
  const secure = Boolean(tls) || name === 'https' || name === 'h2';
  return {
    name,
    tls: typeof tls === 'object' ? tls : secure ? {} : undefined,
    protoFiles: mapDefined(proto, (files) => [files].flat()),
  };
}

interface ProbeSettings {
  readonly http?: string;
  readonly grpc?: string | true;
}

/** Gives a gRPC worker's probe the path of the health service, in place of the default /health too. */
export function withProbePath<Probe extends ProbeSettings | undefined>(
  probe: Probe,
  { protocol }: ProtocolSettings,
): Probe {
  const service = probe?.grpc ?? (protocol === 'grpc' && probe?.http === '/health');
  return service ? { ...probe, http: healthCheckOf(service === true ? '' : service) } : probe;
}
