import type { TLSSocket } from 'node:tls';
import type { ConnectionEvent, ExchangeEnd, OpenRequest } from '../../../core/world/protocol.js';
import type { RequestPlan } from '../../../core/world/spec.js';
import { authorityOf, type Endpoint, Link } from '../shared/link.js';
import { endOfSocket } from '../shared/socket-failure.js';
import type { Content } from './content.js';
import type { Carrier, Exchange } from './exchange.js';
import { Session, type SessionListener } from './session.js';
import { ShortLived } from './short-lived.js';

/** Until the server has sent its SETTINGS. RFC 9113 advises servers to allow no fewer. */
const ASSUMED_STREAM_LIMIT = 100;

export interface Owner extends Endpoint {
  readonly content: Content;
  readonly onEvent?: (event: ConnectionEvent) => void;
  /** Finds another connection for an exchange that has not been written. */
  place(exchange: Exchange): void;
  forget(connection: Connection): void;
}

/** One HTTP/2 session over one link, and the exchanges that are open on it. */
export class Connection implements Carrier, SessionListener {
  readonly content: Content;
  readonly authority: string;
  readonly scheme: 'http' | 'https';
  readonly #number: number;
  readonly #owner: Owner;
  readonly #link: Link;
  /** By their keys, which is the order in which they were made. One that was moved here may come before one that is written. */
  readonly #exchanges = new ShortLived<Exchange>();
  /** Stays open for further requests. */
  readonly #kept: boolean;
  #session: Session | undefined;
  #streamLimit = ASSUMED_STREAM_LIMIT;
  #firstRequest: number | undefined;
  #written = 0;
  /** The server has read every stream up to this one. */
  #lastRespondedId = 0;
  /** The server has sent its SETTINGS. */
  #established = false;
  /** The client has begun to close the connection. */
  #closing = false;
  #sawGoAway = false;
  #holdTimer: NodeJS.Timeout | undefined;

  constructor(owner: Owner, number: number, first: RequestPlan) {
    [this.#owner, this.#number, this.content, this.authority] = [owner, number, owner.content, authorityOf(owner)];
    this.scheme = owner.tls ? 'https' : 'http';
    this.#kept = first.connections === 'keep-alive' && first.stream === undefined;
    this.#link = new Link(
      owner,
      (error) => (error ? this.#failAll(endOfSocket(error, false)) : this.#open(first.holdBackMs)),
      () => this.#closed(),
    );
  }

  /** A stream beyond the server's limit needs another connection. */
  get takesMore(): boolean {
    return this.#kept && this.#isUsable && !this.holdsBack && this.#exchanges.size < this.#streamLimit;
  }

  get isIdle(): boolean {
    return this.#isUsable && this.#exchanges.size === 0;
  }

  get #isUsable(): boolean {
    return !this.#closing && this.#link.isOpen && (this.#session?.state ?? 'open') === 'open';
  }

  openRequests(): OpenRequest[] {
    return this.#exchanges.values().flatMap(({ id, streamId, isResponding }) => {
      const known = streamId === undefined ? 'unsent' : streamId < this.#lastRespondedId ? 'read' : undefined;
      return id === undefined ? [] : this.#link.describe(id, isResponding ? 'responding' : known);
    });
  }

  add(exchange: Exchange): void {
    this.#exchanges.set(exchange.key, exchange);
    exchange.carrier = this;
    this.#firstRequest ??= exchange.id;
    this.#start(exchange);
  }

  /** The stream is cancelled, or with `resets` the whole connection, if it carries nothing else. */
  cancel(exchange: Exchange): void {
    if (exchange.request.resets && this.#exchanges.get(exchange.key) && this.#exchanges.size === 1) {
      this.#closing = true;
      this.#link.reset();
      this.destroy();
    } else this.#remove(exchange);
  }

  get holdsBack(): boolean {
    return this.#holdTimer !== undefined;
  }

  completeHeldBack(): void {
    clearTimeout(this.#holdTimer);
    this.#holdTimer = undefined;
    this.#session?.completeHeldBack();
  }

  release(): void {
    this.#recordClose('client');
    this.#close();
  }

  destroy(): void {
    this.#closing = true;
    for (const exchange of this.#exchanges.values()) {
      exchange.abandon();
      this.#exchanges.delete(exchange.key);
    }
    this.#session?.destroy();
    this.#link.destroy();
  }

  responded(streamId: number): void {
    this.#lastRespondedId = Math.max(this.#lastRespondedId, streamId);
  }

  ended(exchange: Exchange, end: ExchangeEnd): void {
    if (!this.#remove(exchange)) return;
    if ('status' in end) exchange.observer.ended({ status: end.status, keptAlive: this.takesMore });
    else
      exchange.observer.ended('cause' in end ? { ...end, connection: this.#number, stream: exchange.streamId } : end);
  }

  onSettings(streamLimit: number): void {
    [this.#established, this.#streamLimit] = [true, streamLimit];
    this.#startWaiting();
  }

  onGoAway(code: number, lastStreamId: number): void {
    this.#sawGoAway = true;
    if (this.#firstRequest === undefined || this.#closing) return;
    const idsOf = (taken: boolean): number[] =>
      this.#exchanges
        .values()
        .flatMap(({ id, streamId = Infinity }) => (streamId <= lastStreamId === taken ? (id ?? []) : []));
    this.#owner.onEvent?.({
      type: 'goaway',
      connection: this.#number,
      lastStreamId,
      code,
      taken: idsOf(true),
      refused: idsOf(false),
    });
  }

  onLost(error: Error | undefined): void {
    for (const exchange of this.#exchanges.values()) exchange.onLost(error);
  }

  #open(holdBackMs: number | undefined): void {
    const { socket } = this.#link;
    if (this.#owner.tls && (socket as TLSSocket).alpnProtocol !== 'h2') {
      this.#failAll({ cause: 'malformed' });
      return;
    }
    this.#session = new Session(socket, this, holdBackMs !== undefined);
    if (holdBackMs !== undefined) this.#holdTimer = setTimeout(() => this.completeHeldBack(), holdBackMs);
    this.#startWaiting();
  }

  #startWaiting(): void {
    const waiting = this.#exchanges.values().filter(({ streamId }) => streamId === undefined);
    const freeStreams = Math.max(1, this.#streamLimit) - (this.#exchanges.size - waiting.length);
    for (const [index, exchange] of waiting.entries()) {
      if (index < freeStreams) this.#start(exchange);
      else if (this.#exchanges.delete(exchange.key)) this.#owner.place(exchange);
    }
  }

  /** Only one stream is written before the server has stated its limit, since it may rightly refuse more. */
  #start(exchange: Exchange): void {
    if (!this.#session || !this.#exchanges.get(exchange.key) || (!this.#established && this.#written > 0)) return;
    if (exchange.start(this.#session)) exchange.observer.written(this.#written++ > 0);
  }

  #remove(exchange: Exchange): boolean {
    if (!this.#exchanges.delete(exchange.key)) return false;
    exchange.abandon();
    if (!this.#kept && this.#link.isOpen && this.#session?.state !== 'over') this.#close();
    return true;
  }

  #close(): void {
    this.#closing = true;
    if (this.#established) this.#session?.close();
    else this.destroy();
  }

  #failAll(end: ExchangeEnd): void {
    for (const exchange of this.#exchanges.values()) this.ended(exchange, end);
    this.destroy();
  }

  #closed(): void {
    clearTimeout(this.#holdTimer);
    // A reset may have overtaken a GOAWAY.
    if (!this.#link.wasReset) this.#recordClose('server');
    this.#owner.forget(this);
  }

  #recordClose(by: 'server' | 'client'): void {
    const firstRequest = this.#firstRequest;
    if (this.#closing || !this.#established || this.#sawGoAway || firstRequest === undefined) return;
    this.#owner.onEvent?.({ type: 'closed-without-goaway', connection: this.#number, firstRequest, by });
  }
}
