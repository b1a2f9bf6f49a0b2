import type { Cancellable } from '../../../core/world/clock.js';
import type {
  ExchangeObserver,
  LoopbackHost,
  OpenRequest,
  PortTransport,
  Protocol,
} from '../../../core/world/protocol.js';
import type { RequestPlan } from '../../../core/world/spec.js';
import { resolveSecrets } from '../../os/environment.js';
import { authorityOf, originOf } from '../shared/link.js';
import type { ProtocolRequest } from '../shared/protocol-request.js';
import { INVALID_MESSAGE } from '../shared/sendable.js';
import { SilentConnections } from '../shared/silent-connections.js';
import { loadTls, type TlsClient } from '../shared/tls.js';
import { Connection, isSlow } from './connection.js';
import { Exchange, keepsAlive, type Pool } from './exchange.js';
import { requestText } from './request-text.js';
import type { BeginHandshake } from './websocket.js';

/** Sends each request once, on a connection of its own or on an idle kept-alive one. Nothing queues or retries. */
export class HttpTransport implements PortTransport, Pool {
  host: LoopbackHost = '127.0.0.1';
  /** Never called, since HTTP/1.1 has no events of a connection. It is declared, as adding it later would make V8 discard the warmed-up code. */
  onEvent: PortTransport['onEvent'];
  readonly port: number;
  readonly tls: TlsClient | undefined;
  readonly #handshake: BeginHandshake | undefined;
  /** Open requests are found through these. A Map of requests would keep each alive until a full V8 collection. */
  readonly #connections = new Set<Connection<Exchange>>();
  #idle: Connection<Exchange>[] = [];
  /** Kept-alive connections whose next request is still to be written. */
  #reused: Connection<Exchange>[] = [];
  readonly #silent = new SilentConnections();

  constructor(port: number, tls?: TlsClient, handshake?: BeginHandshake) {
    this.tls = tls;
    this.#handshake = handshake;
    this.port = port;
  }

  get idleConnections(): number {
    return this.#idle.filter((connection) => connection.isOpen).length + this.#silent.size;
  }

  get authority(): string {
    return authorityOf(this);
  }

  origin(): string {
    return originOf(this);
  }

  openRequests(): OpenRequest[] {
    return [...this.#connections]
      .flatMap(({ exchange, link }) => (exchange?.id === undefined ? [] : link.describe(exchange.id, exchange.stage)))
      .sort((a, b) => a.id - b.id);
  }

  send(request: RequestPlan, observer: ExchangeObserver, id?: number): Cancellable {
    const ownHeaders = resolveSecrets(request.headers);
    const handshake = request.stream === 'websocket' ? this.#handshake?.(ownHeaders) : undefined;
    const text = requestText(request, handshake?.headers ?? ownHeaders, this.authority);
    if (text === undefined) {
      const ending = setImmediate(() => observer.ended({ unsendable: INVALID_MESSAGE }));
      return { cancel: () => clearImmediate(ending) };
    }
    const idle = keepsAlive(request) && !isSlow(request) ? this.#idle.pop() : undefined;
    if (idle && this.#reused.push(idle) === 1) setImmediate(this.#writeReused);
    return new Exchange(this, idle ?? this.#connect(request), { request, text, id, handshake }, observer);
  }

  release(connection: Connection<Exchange>, isReusable: boolean): boolean {
    const isKept = isReusable && connection.isOpen;
    connection.exchange = undefined;
    if (isKept) this.#idle.push(connection);
    else if (connection.slowSocket?.lingers) {
      connection.slowSocket.destroy();
      connection.link.socket.once('close', () => this.discard(connection));
    } else this.discard(connection);
    return isKept;
  }

  discard(connection: Connection<Exchange>): void {
    this.#connections.delete(connection);
    connection.destroy();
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
    for (const connection of this.#idle.splice(0)) this.discard(connection);
    this.#silent.close();
    return closed;
  }

  close(): void {
    this.closeIdle();
    for (const connection of this.#connections) this.discard(connection);
  }

  #connect(request: RequestPlan): Connection<Exchange> {
    const connection = new Connection<Exchange>(this, request, this.#forgetIfIdle);
    this.#connections.add(connection);
    return connection;
  }

  /** Runs after the event loop has polled, so that no request is written to a connection that the server has closed by now. */
  readonly #writeReused = (): void => {
    const reused = this.#reused;
    this.#reused = [];
    for (const connection of reused) {
      const { exchange } = connection;
      if (connection.isOpen) exchange?.write();
      else {
        exchange?.moveTo(this.#connect(exchange.request));
        this.discard(connection);
      }
    }
  };

  readonly #forgetIfIdle = (closed: Connection<Exchange>): void => {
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
