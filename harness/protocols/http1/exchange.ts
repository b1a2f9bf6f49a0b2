import type { IncomingHttpHeaders } from 'node:http';
import type { Duplex } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import type { Dispatcher } from 'undici';
import type { Stage } from '../../history/events.js';
import type { ExchangeEnd, ExchangeObserver, ResponseReader } from '../../world/protocol.js';
import type { Connection } from './connection.js';
import { endOfFailure } from './failure.js';
import type { ResponseTap } from './response-filter.js';
import { headersOf } from './response-filter.js';
import type { WebSockets } from './websocket.js';

/** Follows one request through undici, and ends it exactly once. A body that has no reader is thrown away. */
export class Exchange implements Dispatcher.DispatchHandler, ResponseTap {
  readonly connection: Connection;
  /** Undefined for a probe. */
  readonly id: number | undefined;
  readonly bodyLength: number;
  /** Set for a request that asks for an upgrade. */
  webSockets: WebSockets | undefined;
  onBody: ((data: Buffer) => void) | undefined;
  #observer: ExchangeObserver | undefined;
  #reader: ResponseReader | undefined;
  /** How much the socket had read when the request was written. */
  #bytesBefore: number | undefined;
  #status = 0;
  #endsWithConnection = false;

  constructor(connection: Connection, observer: ExchangeObserver, id: number | undefined, bodyLength: number) {
    this.id = id;
    this.bodyLength = bodyLength;
    this.connection = connection;
    this.#observer = observer;
  }

  /** The stage as the client sees it. Undefined between sending and the response, when only the kernel knows. */
  get stage(): Extract<Stage, 'unsent' | 'responding'> | undefined {
    if (this.#bytesBefore === undefined) return 'unsent';
    if ((this.connection.link?.socket.bytesRead ?? 0) > this.#bytesBefore) return 'responding';
    return this.connection.slowSocket?.holdsBack ? 'unsent' : undefined;
  }

  abandon(): void {
    this.#observer = undefined;
    this.#reader = undefined;
  }

  onRequestStart(): void {
    this.#bytesBefore = this.connection.link?.socket.bytesRead ?? 0;
    this.connection.responseFilter?.expectResponse(this);
    this.#observer?.written(this.connection.requests++ > 0);
  }

  onHead(status: number, head: string): void {
    this.#reader = this.#observer?.readerFor?.(status);
    if (!this.#reader) return;
    const decoder = new StringDecoder();
    this.#reader.headers?.(headersOf(head));
    this.onBody = (data) => this.#reader?.text(decoder.write(data));
  }

  onResponseData(_: Dispatcher.DispatchController, data: Buffer): void {
    this.onBody?.(data);
  }

  onResponseStart(_: Dispatcher.DispatchController, status: number, headers: IncomingHttpHeaders): void {
    if (status < 200) return;
    this.#status = status;
    this.#observer?.responding(status);
    this.#endsWithConnection = headers['content-length'] === undefined && headers['transfer-encoding'] === undefined;
  }

  onRequestUpgrade(_: Dispatcher.DispatchController, status: number, __: IncomingHttpHeaders, socket: Duplex): void {
    this.#observer?.responding(status);
    const send = this.webSockets?.hold(socket, {
      message: (text) => this.#observer && reader?.message(text),
      closed: (code, how) => {
        if (this.#observer) reader?.closed(code);
        this.#end(
          how === 'cleanly' ? { status } : { cause: how ?? (this.connection.link?.wasReset ? 'reset' : 'closed') },
        );
      },
    });
    const reader = send && this.#observer?.upgraded?.(send);
  }

  onResponseEnd(): void {
    if (!this.#endsWithConnection) this.#end({ status: this.#status });
    // undici calls a body without a length complete even when a reset ended it.
    else this.#end(this.connection.link?.wasReset ? { cause: 'truncated' } : { status: this.#status, unframed: true });
  }

  onResponseError(_: Dispatcher.DispatchController, error: Error): void {
    this.#end(endOfFailure(error, this.stage === 'responding'));
  }

  #end(end: ExchangeEnd): void {
    const observer = this.#observer;
    if ('status' in end) this.#reader?.end?.();
    this.abandon();
    observer?.ended(end);
  }
}
