import { connect, type Socket } from 'node:net';
import { resolveSecrets } from '../../os/environment.js';
import type { Cancellable } from '../../world/clock.js';
import type {
  ExchangeEnd,
  ExchangeObserver,
  LoopbackHost,
  OpenRequest,
  PortTransport,
  Protocol,
} from '../../world/protocol.js';
import type { RequestPlan } from '../../world/spec.js';
import { Connection } from './connection.js';
import { Exchange } from './exchange.js';
import { handshakeHeaders } from './websocket.js';

/** As `queueMicrotask`, without the async resource that Node makes for each call of that. */
const SOON = Promise.resolve();

/** Sends each request once, on a connection of its own or on an idle kept-alive one. Nothing queues or retries. */
export class HttpTransport implements PortTransport {
  host: LoopbackHost = '127.0.0.1';
  readonly port: number;
  /** Open requests are found through these. A Map of requests would keep each alive until a full V8 collection. */
  readonly #connections = new Set<Connection>();
  #idle: Connection[] = [];
  readonly #silent = new Set<Socket>();

  constructor(port: number) {
    this.port = port;
  }

  get idleConnections(): number {
    return this.#idle.filter((connection) => connection.isOpen).length + this.#silent.size;
  }

  openRequests(): OpenRequest[] {
    return [...this.#connections]
      .flatMap(({ exchange, socket }) =>
        exchange?.id === undefined
          ? []
          : [{ id: exchange.id, stage: exchange.stage, ports: `${this.port}:${socket?.localPort}` }],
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
        else this.#destroy(connection);
        observer.ended(keptAlive ? { status: end.status, keptAlive } : end);
      });
    };
    const exchange = new Exchange(
      connection,
      { written: observer.written, responding: observer.responding, ended, readerFor: observer.readerFor },
      id,
      body?.length ?? 0,
    );
    connection.exchange = exchange;
    const upgrade = stream === 'websocket' ? stream : undefined;
    const headers = upgrade
      ? { ...handshakeHeaders(), ...resolveSecrets(request.headers) }
      : resolveSecrets(request.headers);
    // A browser asks for a stream on a kept-alive connection, and some servers serve one in no other way.
    connection.client.dispatch(
      { method, path, body, headers, upgrade, reset: !keepAlive && stream === undefined },
      exchange,
    );
    return { cancel: () => this.#cancel(exchange, request.resets) };
  }

  connectSilently(done: (opened: boolean) => void): void {
    const socket = connect({ host: this.host, port: this.port });
    const refused = (): void => done(false);
    this.#silent.add(socket);
    socket
      .on('error', () => {})
      .on('close', () => this.#silent.delete(socket))
      .once('close', refused)
      .resume();
    socket.once('connect', () => {
      socket.off('close', refused);
      done(true);
    });
  }

  completeHeldBack(): void {
    for (const { slowSocket } of this.#connections) slowSocket?.complete();
  }

  closeIdle(): number {
    const closed = this.idleConnections;
    for (const connection of this.#idle.splice(0)) this.#destroy(connection);
    for (const socket of this.#silent) socket.destroy();
    return closed;
  }

  close(): void {
    this.closeIdle();
    for (const connection of this.#connections) this.#destroy(connection);
  }

  #connect(request: RequestPlan): Connection {
    const connection = new Connection(this.host, this.port, request, this.#forgetIfIdle);
    this.#connections.add(connection);
    return connection;
  }

  #cancel(exchange: Exchange, reset = false): void {
    const { connection } = exchange;
    if (connection.exchange !== exchange) return;
    if (reset && connection.socket?.readyState === 'open') connection.socket.resetAndDestroy();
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

export const http1: Protocol = { open: (port) => new HttpTransport(port) };
