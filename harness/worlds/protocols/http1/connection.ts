import type { Socket } from 'node:net';
import { type buildConnector, Client } from 'undici';
import type { Stage } from '../../../core/history/events.js';
import { authorityOf, type Endpoint, Link } from '../shared/link.js';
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
  readonly authority: string;
  link: Link | undefined;
  exchange: OpenExchange | undefined;
  /** Requests written to the current socket. */
  requests = 0;
  /** For a client that is slow to send or to read. */
  slowSocket: SlowSocket | undefined;
  responseFilter: ResponseFilter | undefined;

  constructor(endpoint: Endpoint, slowness: Slowness, closed: (connection: Connection) => void) {
    const open: buildConnector.connector = (_, opened) => {
      const linked = (error?: Error): void => {
        const stream = error ? null : this.#slowed(link.socket, slowness);
        this.responseFilter = stream ? new ResponseFilter(stream) : undefined;
        opened(...([error ?? null, stream] as Parameters<buildConnector.Callback>));
      };
      const link = new Link(endpoint, linked, () => closed(this));
      this.link = link;
      this.requests = 0;
    };
    this.authority = authorityOf(endpoint);
    // The origin gives only the Host header, since the socket is not undici's.
    this.client = new Client(`http://${this.authority}`, {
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
    return this.link?.isOpen ?? false;
  }

  destroy(): void {
    // After an ordinary close the kernel would keep the unsent rest of the body, for as long as the server waits.
    if (this.exchange && this.exchange.bodyLength > LONG_BODY_LENGTH) this.link?.reset();
    this.exchange?.abandon();
    this.exchange = undefined;
    this.client.destroy(() => {});
    this.link?.destroy();
  }
}
