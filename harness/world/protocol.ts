import type { Cause, Stage } from '../history/events.js';
import type { Cancellable } from './clock.js';
import type { RequestPlan } from './spec.js';

export interface Transport {
  /** `id` names the request in surveys; a probe has none. Once cancelled, the observer hears no more. */
  send(request: RequestPlan, observer: ExchangeObserver, id?: number, replica?: number): Cancellable;
  /** Closes the kept-alive connections that are idle, and says how many there were. */
  closeIdle(replica?: number): number;
}

export interface ExchangeObserver {
  written(reused: boolean): void;
  responding(status: number): void;
  ended(end: ExchangeEnd): void;
}

export type ExchangeEnd =
  | { readonly status: number; readonly keptAlive?: boolean }
  | { readonly cause: Cause }
  | { readonly unsendable: string };

/** An open request: its stage if the client can tell, and its ports for asking the kernel if not. */
export interface OpenRequest {
  readonly id: number;
  readonly stage: Stage | undefined;
  /** The server's port, a colon, and the client's. */
  readonly ports: string;
}

/** A transport to one port on loopback. */
export interface PortTransport extends Transport {
  readonly port: number;
  host: LoopbackHost;
  readonly idleConnections: number;
  openRequests(): OpenRequest[];
  close(): void;
}

/** One way for a request to travel in the real world. */
export interface Protocol {
  open(port: number): PortTransport;
}

/** Load goes to these and nowhere else. A server that binds `localhost` may have only the second. */
export const LOOPBACK_HOSTS = ['127.0.0.1', '::1'] as const;

export type LoopbackHost = (typeof LOOPBACK_HOSTS)[number];
