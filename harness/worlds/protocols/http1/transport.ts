import type { Cancellable } from '../../../core/world/clock.js';
import type {
  ExchangeEnd,
  ExchangeObserver,
  LoopbackHost,
  OpenRequest,
  PortTransport,
  Protocol,
} from '../../../core/world/protocol.js';
import type { RequestPlan } from '../../../core/world/spec.js';
import { resolveSecrets } from '../../os/environment.js';
import { originOf } from '../shared/link.js';
import type { ProtocolRequest } from '../shared/protocol-request.js';
import { SilentConnections } from '../shared/silent-connections.js';
import { loadTls, type TlsClient } from '../shared/tls.js';
import { Connection } from './connection.js';
import { Exchange } from './exchange.js';
import type { BeginHandshake } from './websocket.js';

/** As `queueMicrotask`, without the async resource that Node makes for each call of that. */
const SOON = Promise.resolve();

/** Sends each request once, on a connection of its own or on an idle kept-alive one. Nothing queues or retries. */
export class HttpTransport implements PortTransport {
  host: LoopbackHost = '127.0.0.1';
  readonly port: number;
  readonly tls: TlsClient | undefined;
  readonly #handshake: BeginHandshake | undefined;
  /** Open requests are found through these. A Map of requests would keep each alive until a full V8 collection. */
  readonly #connections = new Set<Connection>();
  #idle: Connection[] = [];
  readonly #silent = new SilentConnections();

  constructor(port: number, tls?: TlsClient, handshake?: BeginHandshake) {
    this.tls = tls;
    this.#handshake = handshake;
    this.port = port;
  }

  get idleConnections(): number {
    return this.#idle.filter((connection) => connection.isOpen).length + this.#silent.size;
  }

  origin(): string {
    return originOf(this);
  }

  openRequests(): OpenRequest[] {
    return [...this.#connections]
      .flatMap(({ exchange, link }) =>
        exchange?.id === undefined || !link ? [] : link.describe(exchange.id, exchange.stage),
      )
      .sort((a, b) => a.id - b.id);
  }

  send(request: RequestPlan, observer: ExchangeObserver, id?: number): Cancellable {
    const { method, path, body, stream } = request;
    const keepAlive = request.connections === 'keep-alive' && stream === undefined;
    const slow = request.holdBackMs !== undefined || request.readAfterMs !== undefined;
    const connection = (keepAlive && !slow && this.#idle.pop()) || this.#connect(request);

    const ended = (end: ExchangeEnd): void => {
      connection.exchange = undefined;
      // undici is still in the middle of this response, and must finish with it first.
      void SOON.then(() => {
        const keptAlive = keepAlive && 'status' in end && connection.isOpen;
        if (keptAlive) this.#idle.push(connection);
        else if (connection.slowSocket?.lingers) connection.link?.socket.once('close', () => this.#destroy(connection));
        else this.#destroy(connection);
        observer.ended(keptAlive ? { status: end.status, keptAlive } : end);
      });
    };
    const { written, responding, readerFor, upgraded } = observer;
    const exchange = new Exchange(
      connection,
      { written, responding, ended, readerFor, upgraded },
      id,
      body?.length ?? 0,
    );
    connection.exchange = exchange;
    const upgrade = stream === 'websocket' ? stream : undefined;
    const ownHeaders = resolveSecrets(request.headers);
    if (upgrade) exchange.handshake = this.#handshake?.(ownHeaders);
    const headers = exchange.handshake?.headers ?? ownHeaders;
    // A browser asks for a stream on a kept-alive connection, and some servers serve one in no other way.
    connection.client.dispatch(
      { method, path, body, headers, upgrade, reset: !keepAlive && stream === undefined },
      exchange,
    );
    return { cancel: () => this.#cancel(exchange, request.resets) };
  }

  connectSilently(done: (opened: boolean) => void): void {
    this.#silent.open(this, done);
  }

  completeHeldBack(most: number): void {
    const held = [...this.#connections].filter(({ slowSocket }) => slowSocket?.holdsBack);
    for (const { slowSocket } of held.slice(0, most)) slowSocket?.complete();
  }

  closeIdle(): number {
    const closed = this.idleConnections;
    for (const connection of this.#idle.splice(0)) this.#destroy(connection);
    this.#silent.close();
    return closed;
  }

  close(): void {
    this.closeIdle();
    for (const connection of this.#connections) this.#destroy(connection);
  }

  #connect(request: RequestPlan): Connection {
    const connection = new Connection(this, request, this.#forgetIfIdle);
    this.#connections.add(connection);
    return connection;
  }

  #cancel(exchange: Exchange, reset = false): void {
    const { connection } = exchange;
    if (connection.exchange !== exchange) return;
    if (reset) connection.link?.reset();
    this.#destroy(connection);
  }

  #destroy(connection: Connection): void {
    this.#connections.delete(connection);
    connection.destroy();
  }

  readonly #forgetIfIdle = (closed: Connection): void => {
    if (!this.#idle.includes(closed)) return;
    this.#idle = this.#idle.filter((connection) => connection !== closed);
    this.#connections.delete(closed);
  };
}

export async function loadHttp1(request: ProtocolRequest): Promise<Protocol> {
  const tls = await loadTls(request, 'http/1.1');
  const upgrades = request.requests.some((use) => use.request.stream === 'websocket');
  const handshake = upgrades ? (await import('./websocket.js')).beginHandshake : undefined;
  return { open: (port) => new HttpTransport(port, tls, handshake) };
}
