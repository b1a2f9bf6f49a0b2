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

/** All links read into this, since a new buffer for each read costs more than parsing the response. */
const READ_BUFFER = Buffer.allocUnsafeSlow(2 ** 16);

/**
 * One TCP connection, with TLS over it if the endpoint has that. `opened` is called once, unless the link is destroyed first.
 * With `read`, the socket is not to be read as a stream, and the bytes are valid only during the call.
 */
export class Link {
  /** What requests are written to. */
  socket: Socket;
  wasReset = false;
  readonly #tcp: Socket;
  readonly #port: number;
  #handshaking = false;

  constructor(
    { host, port, tls }: Endpoint,
    opened: (error?: Error) => void,
    closed: () => void,
    read?: (bytes: Buffer) => void,
  ) {
    const callback = (length: number): boolean => {
      read?.(READ_BUFFER.subarray(0, length));
      return true;
    };
    const tcp = connect({
      host,
      port,
      noDelay: true,
      onread: read && !tls ? { buffer: READ_BUFFER, callback } : undefined,
    });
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
        if (read) this.socket.on('data', read);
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
