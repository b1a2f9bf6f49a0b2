import { connect, type Socket } from 'node:net';
import { type buildConnector, Client } from 'undici';
import type { Stage } from '../../history/events.js';
import type { LoopbackHost } from '../../world/protocol.js';
import { ResponseFilter } from './response-filter.js';
import { type Slowness, SlowSocket } from './slow-socket.js';

/** Longer than any run: when a kept-alive connection ends is the server's decision. */
const FOREVER_MS = 2 ** 30;
/** A body up to this length fits in the receive buffer of a server that does not read. */
const LONG_BODY_LENGTH = 64 * 1024;

/** What a connection knows of the request that is open on it. */
interface OpenExchange {
  readonly id: number | undefined;
  readonly stage: Stage | undefined;
  readonly bodyLength: number;
  abandon(): void;
}

/** One undici client over one socket. The socket is opened here, since undici hides some ways a socket ends. */
export class Connection {
  readonly client: Client;
  socket: Socket | undefined;
  exchange: OpenExchange | undefined;
  /** Requests written to the current socket. */
  requests = 0;
  wasReset = false;
  /** For a client that is slow to send or to read. */
  slowSocket: SlowSocket | undefined;
  responseFilter: ResponseFilter | undefined;

  constructor(host: LoopbackHost, port: number, slowness: Slowness, closed: (connection: Connection) => void) {
    const open: buildConnector.connector = (_, opened) => {
      const socket = connect({ host, port, noDelay: true });
      const failed = (error: Error): void => opened(error, null);
      this.socket = socket;
      this.requests = 0;
      this.wasReset = false;
      socket.once('error', failed).once('close', () => closed(this));
      socket.on('error', (error: NodeJS.ErrnoException) => {
        this.wasReset ||= error.code === 'ECONNRESET';
      });
      socket.once('connect', () => {
        // TCP self-connect: with no listener, a socket whose local port equals the target connects to itself.
        if (socket.localPort === port) socket.destroy(Object.assign(new Error('refused'), { code: 'ECONNREFUSED' }));
        else {
          const stream = this.#slowed(socket.off('error', failed), slowness);
          this.responseFilter = new ResponseFilter(stream);
          opened(null, stream);
        }
      });
    };
    this.client = new Client(`http://${host === '::1' ? '[::1]' : host}:${port}`, {
      connect: open,
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: FOREVER_MS,
      keepAliveMaxTimeout: FOREVER_MS,
      keepAliveTimeoutThreshold: -FOREVER_MS,
    });
  }

  #slowed(socket: Socket, slowness: Slowness): Socket {
    if (slowness.holdBackMs === undefined && slowness.readAfterMs === undefined) return socket;
    this.slowSocket = new SlowSocket(socket, slowness);
    // undici needs no more of a socket than a duplex stream offers.
    return this.slowSocket as unknown as Socket;
  }

  get isOpen(): boolean {
    return this.socket !== undefined && !this.socket.destroyed;
  }

  destroy(): void {
    // After an ordinary close the kernel would keep the unsent rest of the body, for as long as the server waits.
    if (this.exchange && this.exchange.bodyLength > LONG_BODY_LENGTH && this.socket?.readyState === 'open')
      this.socket.resetAndDestroy();
    this.exchange?.abandon();
    this.exchange = undefined;
    this.client.destroy(() => {});
    this.socket?.destroy();
  }
}
