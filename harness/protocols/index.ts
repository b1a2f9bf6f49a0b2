import type { Protocol } from '../world/protocol.js';

/** Every protocol. Each is loaded when a run needs it, since a client library is slow to load. */
export const PROTOCOLS = {
  http1: async (): Promise<Protocol> => (await import('./http1/transport.js')).http1,
};
