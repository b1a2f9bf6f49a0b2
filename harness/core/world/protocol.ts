import type { Cause, EventFields, Stage, UnframedBody } from '../history/events.js';
import type { Cancellable } from './clock.js';
import type { RequestPlan } from './spec.js';

export interface Transport {
  /** `id` identifies the request in surveys; a probe has none. After `cancel`, the observer is not called. */
  send(request: RequestPlan, observer: ExchangeObserver, id?: number, replica?: number): Cancellable;
  /** Closes the kept-alive connections that are idle, and says how many there were. */
  closeIdle(replica?: number): number;
  /** Opens a connection that never sends a byte, and counts as idle. Absent where the network has no bytes. */
  connectSilently?(done: (opened: boolean) => void, replica?: number): void;
  /** Sends the last byte of requests that `holdBack` keeps open: of at most so many, the oldest first. */
  completeHeldBack?(most: number, replica?: number): void;
  /** The scheme, host and port by which requests name the worker. Absent where the network has no addresses. */
  origin?(replica?: number): string | undefined;
}

export interface ExchangeObserver {
  written(reused: boolean): void;
  responding(status: number): void;
  ended(end: ExchangeEnd): void;
  /** A response that gets no reader is thrown away. */
  readerFor?(status: number): ResponseReader | undefined;
  /** Called as a WebSocket opens, with a function that sends a text message, and gives false once the socket is closing. */
  upgraded?(send: (text: string) => boolean): WebSocketReader;
}

export interface WebSocketReader {
  message(text: string): void;
  closed(code: number): void;
}

/** Names are in lower case. */
export type Headers = readonly (readonly [name: string, value: string])[];

export interface ResponseReader {
  /** `authority` is the worker's host and port. */
  headers?(headers: Headers, authority: string): void;
  /** The size of each piece of the body, as it was sent. Called only if there is no `text`. */
  received?(bytes: number): void;
  /** Without this, the body is not decoded. */
  text?(chunk: string): void;
  /** The body came whole, and cannot be made into text. `problem` completes "the body …", and ends with its fix. */
  unreadable?(problem: string): void;
  /** Called only if the response is complete. */
  end?(): void;
}

export type ExchangeEnd =
  | { readonly status: number; readonly keptAlive?: boolean; readonly unframed?: UnframedBody }
  | { readonly cause: Cause; readonly connection?: number; readonly stream?: number; readonly tlsError?: string }
  | { readonly unsendable: string };

/** `stage` is undefined if the client cannot tell. The kernel's socket table is then searched for `ports`. */
export interface OpenRequest {
  readonly id: number;
  readonly stage: Stage | undefined;
  /** The server's port, a colon, and the client's. */
  readonly ports: string;
  /** The TLS handshake is not over, so what the server has read is not the request. */
  readonly handshaking?: boolean;
}

/** What a transport sees of a connection rather than of one request. */
export type ConnectionEvent =
  | ({ readonly type: 'goaway' } & EventFields['goaway'])
  | ({ readonly type: 'closed-without-goaway' } & EventFields['closed-without-goaway']);

/** A transport to one port on loopback. */
export interface PortTransport extends Transport {
  readonly port: number;
  host: LoopbackHost;
  readonly idleConnections: number;
  onEvent?: (event: ConnectionEvent) => void;
  openRequests(): OpenRequest[];
  close(): void;
}

/** One way for a request to travel in the real world. */
export interface Protocol {
  open(port: number): PortTransport;
}

/** The cookies of one client. Paths may have a query. */
export interface CookieJar {
  /** Takes a Set-Cookie header of the response to `path`. Returns the cookie's value, unless the header has none. */
  store(line: string, path: string): string | undefined;
  /** The Cookie header of a request that is sent now. Empty if no cookie applies. */
  headerFor(path: string): string;
  /** The latest value of each name, whatever its path. */
  values(): ReadonlyMap<string, string>;
  copy(): CookieJar;
}

/** Load goes only to these hosts. A server that binds `localhost` may listen on `::1` alone. */
export const LOOPBACK_HOSTS = ['127.0.0.1', '::1'] as const;

export type LoopbackHost = (typeof LOOPBACK_HOSTS)[number];

export const GRPC_HEALTH_CHECK = '/grpc.health.v1.Health/Check';

/** A probe is known by its path, so the service that it asks about goes in a query. */
export const healthCheckOf = (service: string): string => GRPC_HEALTH_CHECK + (service && `?service=${service}`);
