import type { Duplex } from 'node:stream';
import type { RequestPlan } from '../../../core/world/spec.js';
import { type Endpoint, Link } from '../shared/link.js';
import { SlowSocket } from './slow-socket.js';

/** A body up to this length fits in the receive buffer of a server that does not read. */
const LONG_BODY_LENGTH = 64 * 1024;

/** What a connection tells the request that is open on it. */
export interface OpenExchange {
  readonly request: RequestPlan;
  readonly isWritten: boolean;
  write(): void;
  read(bytes: Buffer): void;
  /** The connection could not be opened, or has closed. */
  disconnected(error: Error | undefined): void;
}

export const isSlow = ({ holdBackMs, readAfterMs }: RequestPlan): boolean => (holdBackMs ?? readAfterMs) !== undefined;

/** Some servers end a body with a line break too many. Any other byte between responses spoils the connection. */
export const isBlank = (bytes: Buffer): boolean => bytes.every((byte) => byte === 0x0d || byte === 0x0a);

/** One link, which carries one exchange at a time. The first is written as soon as the link is open. */
export class Connection<Exchange extends OpenExchange = OpenExchange> {
  readonly link: Link;
  exchange: Exchange | undefined;
  /** How many requests have been written. */
  requests = 0;
  /** For a client that is slow to send or to read. */
  slowSocket: SlowSocket | undefined;
  #error: Error | undefined;

  constructor(endpoint: Endpoint, first: RequestPlan, closed: (connection: Connection<Exchange>) => void) {
    const needsStream = isSlow(first) || first.stream === 'websocket';
    const opened = (error?: Error): void => {
      if (error) {
        this.exchange?.disconnected(error);
        return;
      }
      if (isSlow(first)) this.slowSocket = new SlowSocket(this.link.socket, first);
      if (needsStream) this.stream.on('data', this.#read);
      this.stream.on('error', this.#failed).on('end', this.#ended).on('close', this.#closed);
      this.exchange?.write();
    };
    this.link = new Link(endpoint, opened, () => closed(this), needsStream ? undefined : this.#read);
  }

  get stream(): Duplex {
    return this.slowSocket ?? this.link.socket;
  }

  get isOpen(): boolean {
    return this.link.isOpen && !this.stream.destroyed;
  }

  /** Hands the stream over to another protocol, with the bytes that came after the response. */
  upgrade(rest: Buffer): Duplex {
    const stream = this.stream.off('data', this.#read).off('end', this.#ended).off('close', this.#closed);
    stream.pause().unshift(rest);
    return stream;
  }

  destroy(): void {
    // After an ordinary close the kernel would keep the unsent rest of the body, for as long as the server waits.
    if ((this.exchange?.request.body?.length ?? 0) > LONG_BODY_LENGTH) this.link.reset();
    this.exchange = undefined;
    this.slowSocket?.destroy();
    this.link.destroy();
  }

  readonly #read = (bytes: Buffer): void => {
    if (this.exchange?.isWritten) this.exchange.read(bytes);
    else if (!isBlank(bytes)) this.stream.destroy();
  };

  readonly #failed = (error: Error): void => {
    this.#error ??= error;
  };

  readonly #ended = (): void => void this.stream.destroy();

  readonly #closed = (): void => {
    if (this.exchange?.isWritten) this.exchange.disconnected(this.#error);
  };
}
