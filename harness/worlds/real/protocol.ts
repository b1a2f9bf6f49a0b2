import { resolve } from 'node:path';
import type { EventFields } from '../../core/history/events.js';
import { LAST_GRPC_STATUS } from '../../core/history/status.js';
import type { Clock } from '../../core/world/clock.js';
import { type ExchangeEnd, GRPC_HEALTH_CHECK, type PortTransport, type Protocol } from '../../core/world/protocol.js';
import { sendWithTimeout } from '../../core/world/send-with-timeout.js';
import type { ProtocolPlan, WorldSpec } from '../../core/world/spec.js';
import { PROTOCOLS } from '../protocols/index.js';

const PROBE_TIMEOUT_MS = 1000;

export function loadProtocol({ worker, requests, dir, placeOf }: WorldSpec): Promise<Protocol> {
  return PROTOCOLS[worker.protocol.name]({ ...worker.protocol, cwd: resolve(dir, worker.cwd), requests, placeOf });
}

/** Sends one request to the worker's port in each protocol, all at once. `opened` is given each transport to own. */
export async function probeProtocols(
  spec: WorldSpec,
  clock: Clock,
  { host, port }: PortTransport,
  opened: (transport: PortTransport) => void,
): Promise<EventFields['protocol-probed']> {
  const { tls = {} } = spec.worker.protocol;
  const candidates: ProtocolPlan[] = [
    ...(['grpc', 'h2', 'https'] as const).map((name) => ({ name, tls })),
    ...(['grpc', 'h2c', 'http'] as const).map((name) => ({ name })),
  ];
  const send = async (protocol: ProtocolPlan): Promise<ExchangeEnd> => {
    const transport = (await loadProtocol({ ...spec, worker: { ...spec.worker, protocol }, requests: [] })).open(port);
    const path = protocol.name === 'grpc' ? GRPC_HEALTH_CHECK : '/';
    transport.host = host;
    opened(transport);
    return new Promise((ended) =>
      sendWithTimeout(
        { clock, transport },
        { method: 'GET', path, headers: {}, connections: 'fresh' },
        PROBE_TIMEOUT_MS,
        { ended },
      ),
    );
  };
  const ends = await Promise.all(candidates.map(send));
  const spoken = candidates.filter(({ name }, index) => {
    const end = ends[index];
    return end && 'status' in end && (name !== 'grpc' || end.status <= LAST_GRPC_STATUS);
  });
  const alerts = ends.flatMap((end) => ('cause' in end && end.tlsError) || []);
  return {
    spoken: spoken.map((each) => ({ name: each.name, tls: each.tls !== undefined })),
    tlsError: alerts.find((alert) => alert !== 'no application protocol'),
  };
}
