import type { Cancellable } from '../../../core/world/clock.js';
import type {
  ConnectionEvent,
  ExchangeObserver,
  LoopbackHost,
  OpenRequest,
  PortTransport,
  Protocol,
} from '../../../core/world/protocol.js';
import type { RequestPlan } from '../../../core/world/spec.js';
import { originOf } from '../shared/link.js';
import type { ProtocolRequest } from '../shared/protocol-request.js';
import { SilentConnections } from '../shared/silent-connections.js';
import { loadTls, type TlsClient } from '../shared/tls.js';
import { Connection, type Owner } from './connection.js';
import { type Content, plainHttp } from './content.js';
import { Exchange } from './exchange.js';

/**
 * Sends each request once: on a connection of its own, or with `keep-alive` as a stream on a shared one. A connection
 * that has had GOAWAY takes no more, so the next request opens another. Nothing queues or retries.
 */
class Http2Transport implements PortTransport, Owner {
  host: LoopbackHost = '127.0.0.1';
  onEvent?: (event: ConnectionEvent) => void;
  readonly port: number;
  readonly tls: TlsClient | undefined;
  readonly content: Content;
  readonly #nextNumber: () => number;
  readonly #connections = new Set<Connection>();
  readonly #silent = new SilentConnections();

  constructor(port: number, tls: TlsClient | undefined, content: Content, nextNumber: () => number) {
    [this.port, this.tls, this.content, this.#nextNumber] = [port, tls, content, nextNumber];
  }

  get idleConnections(): number {
    return [...this.#connections].filter(({ isIdle }) => isIdle).length + this.#silent.size;
  }

  origin(): string {
    return originOf(this);
  }

  openRequests(): OpenRequest[] {
    return [...this.#connections].flatMap((connection) => connection.openRequests()).sort((a, b) => a.id - b.id);
  }

  send(request: RequestPlan, observer: ExchangeObserver, id?: number): Cancellable {
    const connection = this.#connectionFor(request);
    const exchange = new Exchange(connection, request, observer, id);
    connection.add(exchange);
    return { cancel: () => exchange.carrier.cancel(exchange) };
  }

  place(exchange: Exchange): void {
    this.#connectionFor(exchange.request).add(exchange);
  }

  connectSilently(done: (opened: boolean) => void): void {
    this.#silent.open(this, done);
  }

  completeHeldBack(most: number): void {
    const held = [...this.#connections].filter(({ holdsBack }) => holdsBack);
    for (const connection of held.slice(0, most)) connection.completeHeldBack();
  }

  closeIdle(): number {
    const closed = this.idleConnections;
    for (const connection of this.#connections) if (connection.isIdle) connection.release();
    this.#silent.close();
    return closed;
  }

  close(): void {
    this.#silent.close();
    for (const connection of this.#connections) connection.destroy();
  }

  forget(connection: Connection): void {
    this.#connections.delete(connection);
  }

  #connectionFor(request: RequestPlan): Connection {
    const connection = this.#sharedFor(request) ?? new Connection(this, this.#nextNumber(), request);
    this.#connections.add(connection);
    return connection;
  }

  /** A slow client has a connection to itself, since it would use up the window of a shared one. */
  #sharedFor({ connections, stream, holdBackMs, readAfterMs }: RequestPlan): Connection | undefined {
    if (connections !== 'keep-alive' || (stream ?? holdBackMs ?? readAfterMs) !== undefined) return undefined;
    for (const connection of this.#connections) if (connection.takesMore) return connection;
    return undefined;
  }
}

export async function loadHttp2(request: ProtocolRequest): Promise<Protocol> {
  const tls = await loadTls(request, 'h2');
  const content = request.name === 'grpc' ? (await import('./grpc/content.js')).loadGrpc(request) : plainHttp;
  let connections = 0;
  return { open: (port) => new Http2Transport(port, tls, content, () => ++connections) };
}
