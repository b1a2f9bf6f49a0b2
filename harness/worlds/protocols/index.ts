import type { ProtocolName } from '../../core/history/events.js';
import type { Protocol } from '../../core/world/protocol.js';
import type { ProtocolRequest } from './shared/protocol-request.js';

type Loader = (request: ProtocolRequest) => Promise<Protocol>;

const http1: Loader = async (request) => (await import('./http1/transport.js')).loadHttp1(request);
const http2: Loader = async (request) => (await import('./http2/transport.js')).loadHttp2(request);

/** Every protocol. Each is loaded when a run needs it, since a client library is slow to load. */
export const PROTOCOLS: Readonly<Record<ProtocolName, Loader>> = {
  http: http1,
  https: http1,
  h2c: http2,
  h2: http2,
  grpc: http2,
};
