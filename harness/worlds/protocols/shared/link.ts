import { connect, type Socket } from 'node:net';
import type { LoopbackHost, OpenRequest } from '../../../core/world/protocol.js';
import type { TlsClient } from './tls.js';

export interface Endpoint {
  readonly host: LoopbackHost;
  readonly port: number;
  readonly tls?: TlsClient;
}

export const authorityOf = ({ host, port, tls }: Endpoint): string =>
  `${tls?.serverName ?? (host === '::1' ? '[::1]' : host)}:${port}`;

export const originOf = (endpoint: Endpoint): string => `${endpoint.tls ? 'https' : 'http'}://${authorityOf(endpoint)}`;

/** One TCP connection, with TLS over it if the endpoint has that. `opened` is called once, unless the link is destroyed first. */
export class Link {
  /** What requests are written to. */
  socket: Socket;
  wasReset = false;
  readonly #tcp: Socket;
  readonly #port: number;
  #handshaking = false;

  constructor({ host, port, tls }: Endpoint, opened: (error?: Error) => void, closed: () => void) {
    const tcp = connect({ host, port, noDelay: true });
    [this.socket, this.#tcp, this.#port] = [tcp, tcp, port];
    let opening = true;
    const settle = (error?: NodeJS.ErrnoException): void => {
      this.wasReset ||= error?.code === 'ECONNRESET';
      if (!opening) return;
      opening = this.#handshaking = false;
      opened(error);
    };
    tcp.on('error', settle).once('close', closed);
    tcp.once('connect', () => {
      // TCP self-connect: with no listener, a socket whose local port equals the target connects to itself.
      if (tcp.localPort === port) tcp.destroy(Object.assign(new Error('refused'), { code: 'ECONNREFUSED' }));
      else if (!tls) settle();
      else {
        this.#handshaking = true;
        this.socket = tls.secure(tcp).on('error', settle).once('secureConnect', settle);
      }
    });
  }

  get isOpen(): boolean {
    return !this.socket.destroyed;
  }

  /** A request that is open on this link. */
  describe(id: number, stage: OpenRequest['stage']): OpenRequest {
    const handshaking = this.#handshaking;
    return { id, stage: handshaking ? undefined : stage, ports: `${this.#port}:${this.#tcp.localPort}`, handshaking };
  }

  reset(): void {
    if (this.#tcp.readyState === 'open' && !this.#tcp.connecting) this.#tcp.resetAndDestroy();
  }

  destroy(): void {
    this.socket.destroy();
    this.#tcp.destroy();
  }
}
