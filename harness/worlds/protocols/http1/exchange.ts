import type { Stage } from '../../../core/history/events.js';
import type { Cancellable } from '../../../core/world/clock.js';
import type { ExchangeEnd, ExchangeObserver } from '../../../core/world/protocol.js';
import type { RequestPlan } from '../../../core/world/spec.js';
import { type BodySink, readAsText } from '../shared/body-text.js';
import { endOfSocket } from '../shared/socket-failure.js';
import { type Connection, isBlank, type OpenExchange } from './connection.js';
import { headersOf, type ResponseHead } from './response-head.js';
import { type ResponseListener, ResponseParser } from './response-parser.js';
import type { Handshake } from './websocket.js';

/** What an exchange needs of its transport. */
export interface Pool {
  readonly authority: string;
  /** Takes back a connection whose exchange has ended. True if the connection is kept for another. */
  release(connection: Connection<Exchange>, isReusable: boolean): boolean;
  discard(connection: Connection<Exchange>): void;
}

export interface Outgoing {
  readonly request: RequestPlan;
  readonly text: string;
  /** Undefined for a probe. */
  readonly id: number | undefined;
  /** Set for a request that asks for an upgrade. */
  readonly handshake: Handshake | undefined;
}

export const keepsAlive = ({ connections, stream }: RequestPlan): boolean =>
  connections === 'keep-alive' && stream === undefined;

/** Follows one request, and ends it exactly once. A body that has no reader is thrown away. */
export class Exchange implements OpenExchange, ResponseListener, Cancellable {
  readonly request: RequestPlan;
  readonly id: number | undefined;
  onBody: ((bytes: Buffer) => void) | undefined;
  readonly #pool: Pool;
  readonly #text: string;
  readonly #handshake: Handshake | undefined;
  readonly #observer: ExchangeObserver;
  readonly #parser: ResponseParser;
  #connection: Connection<Exchange>;
  #body: BodySink | undefined;
  #hasResponse = false;
  isWritten = false;
  /** Set for a body that only the connection's end ends. */
  #unframed: { bytes: number; lastByte?: number } | undefined;

  constructor(pool: Pool, connection: Connection<Exchange>, outgoing: Outgoing, observer: ExchangeObserver) {
    this.request = outgoing.request;
    this.id = outgoing.id;
    this.#text = outgoing.text;
    this.#handshake = outgoing.handshake;
    this.#pool = pool;
    this.#observer = observer;
    this.#parser = new ResponseParser(this.request.method, this);
    this.#connection = connection;
    connection.exchange = this;
  }

  /** The stage as the client sees it. Undefined between sending and the response, when only the kernel knows. */
  get stage(): Extract<Stage, 'unsent' | 'responding'> | undefined {
    if (!this.isWritten) return 'unsent';
    if (this.#hasResponse) return 'responding';
    // A worker that has the whole head of an upload has begun the request.
    return this.#connection.slowSocket?.holdsBack && !this.request.body ? 'unsent' : undefined;
  }

  get #isOpen(): boolean {
    return this.#connection.exchange === this;
  }

  /** For an exchange that has not been written. */
  moveTo(connection: Connection<Exchange>): void {
    this.#connection.exchange = undefined;
    this.#connection = connection;
    connection.exchange = this;
  }

  write(): void {
    this.isWritten = true;
    this.#observer.written(this.#connection.requests++ > 0);
    if (this.#isOpen) this.#connection.stream.write(this.#text, 'latin1');
  }

  cancel(): void {
    if (!this.#isOpen) return;
    if (this.request.resets) this.#connection.link.reset();
    this.#pool.discard(this.#connection);
  }

  read(bytes: Buffer): void {
    this.#hasResponse = true;
    const end = this.#parser.read(bytes);
    const { head } = this.#parser;
    if (end === 'incomplete' || !this.#isOpen) return;
    if (end === 'malformed' || !head) this.#end({ cause: 'malformed' });
    else if (head.status === 101) this.#upgrade(head, bytes.subarray(end));
    else {
      const isClean = end === bytes.length || isBlank(bytes.subarray(end));
      this.#end({ status: head.status }, isClean && head.connection === 'keep-alive' && keepsAlive(this.request));
    }
  }

  onHead(head: ResponseHead): void {
    const { status, framing } = head;
    if (status === 101) return;
    const reader = this.#observer.readerFor?.(status);
    if (reader) this.#body = readAsText(reader, headersOf(head), this.#pool.authority);
    if (framing === 'until-close') this.#unframed = { bytes: 0 };
    if (this.#body || this.#unframed) this.onBody = (bytes) => this.#readBody(bytes);
    this.#observer.responding(status);
  }

  disconnected(error: Error | undefined): void {
    const status = this.#parser.head?.status;
    const isWhole = status !== undefined && this.#unframed && !error && !this.#connection.link.wasReset;
    this.#end(isWhole ? { status, unframed: this.#unframed } : endOfSocket(error, this.#hasResponse));
  }

  #readBody(bytes: Buffer): void {
    if (this.#isOpen) this.#body?.data(bytes);
    if (!this.#unframed) return;
    this.#unframed.bytes += bytes.length;
    this.#unframed.lastByte = bytes.at(-1);
  }

  #upgrade(head: ResponseHead, rest: Buffer): void {
    const { status } = head;
    const headers = headersOf(head);
    if (head.connection !== 'upgrade' || !this.#handshake?.isAcceptedBy(headers)) {
      this.#end({ cause: 'malformed' });
      return;
    }
    const ofHead = this.#observer.readerFor?.(status);
    if (ofHead) this.#body = readAsText(ofHead, headers, this.#pool.authority);
    this.#observer.responding(status);
    if (!this.#isOpen) return;
    const send = this.#handshake.hold(this.#connection.upgrade(rest), {
      message: (text) => this.#isOpen && reader?.message(text),
      closed: (code, how) => {
        if (this.#isOpen) reader?.closed(code);
        const cause = this.#connection.link.wasReset ? 'reset' : 'closed';
        this.#end(how === 'cleanly' ? { status } : { cause: how ?? cause });
      },
    });
    const reader = this.#observer.upgraded?.(send);
  }

  #end(end: ExchangeEnd, isReusable = false): void {
    if (!this.#isOpen) return;
    const keptAlive = this.#pool.release(this.#connection, isReusable);
    if ('status' in end) this.#body?.end();
    this.#observer.ended(keptAlive && 'status' in end ? { status: end.status, keptAlive } : end);
  }
}
