import type { IncomingHttpHeaders } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Dispatcher } from 'undici';
import type { Stage } from '../../../core/history/events.js';
import type { ExchangeEnd, ExchangeObserver } from '../../../core/world/protocol.js';
import { type BodySink, readAsText } from '../shared/body-text.js';
import type { Connection } from './connection.js';
import { endOfFailure } from './failure.js';
import { headersOf, type ResponseTap } from './response-filter.js';
import type { Handshake } from './websocket.js';

/** Follows one request through undici, and ends it exactly once. A body that has no reader is thrown away. */
export class Exchange implements Dispatcher.DispatchHandler, ResponseTap {
  readonly connection: Connection;
  /** Undefined for a probe. */
  readonly id: number | undefined;
  readonly bodyLength: number;
  /** Set for a request that asks for an upgrade. */
  handshake: Handshake | undefined;
  onBody: ((data: Buffer) => void) | undefined;
  #observer: ExchangeObserver | undefined;
  #body: BodySink | undefined;
  /** How much the socket had read when the request was written. */
  #bytesBefore: number | undefined;
  #status = 0;
  /** Set for a body that only the connection's end ends. */
  #unframed: { bytes: number; lastByte?: number } | undefined;
  #isHandshakeValid = false;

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
    // A worker that has the whole head of an upload has begun the request.
    return this.connection.slowSocket?.holdsBack && this.bodyLength === 0 ? 'unsent' : undefined;
  }

  abandon(): void {
    this.#observer = undefined;
    this.#body = undefined;
  }

  onRequestStart(): void {
    this.#bytesBefore = this.connection.link?.socket.bytesRead ?? 0;
    this.connection.responseFilter?.expectResponse(this);
    this.#observer?.written(this.connection.requests++ > 0);
  }

  onHead(status: number, head: string): void {
    this.#isHandshakeValid = this.handshake?.isAcceptedBy(headersOf(head)) ?? false;
    const reader = this.#observer?.readerFor?.(status);
    if (!reader) return;
    this.#body = readAsText(reader, headersOf(head), this.connection.authority);
    this.onBody = (data) => this.#body?.data(data);
  }

  onResponseData(_: Dispatcher.DispatchController, data: Buffer): void {
    this.onBody?.(data);
    if (!this.#unframed || data.length === 0) return;
    this.#unframed.bytes += data.length;
    this.#unframed.lastByte = data.at(-1);
  }

  onResponseStart(_: Dispatcher.DispatchController, status: number, headers: IncomingHttpHeaders): void {
    if (status < 200) return;
    this.#status = status;
    this.#observer?.responding(status);
    if (headers['content-length'] === undefined && headers['transfer-encoding'] === undefined)
      this.#unframed = { bytes: 0 };
  }

  onRequestUpgrade(_: Dispatcher.DispatchController, status: number, __: IncomingHttpHeaders, socket: Duplex): void {
    if (!this.#isHandshakeValid) {
      socket.destroy();
      this.#end({ cause: 'malformed' });
      return;
    }
    this.#observer?.responding(status);
    const send = this.handshake?.hold(socket, {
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
    if (!this.#unframed) this.#end({ status: this.#status });
    // undici calls a body without a length complete even when a reset ended it.
    else
      this.#end(
        this.connection.link?.wasReset ? { cause: 'truncated' } : { status: this.#status, unframed: this.#unframed },
      );
  }

  onResponseError(_: Dispatcher.DispatchController, error: Error): void {
    this.#end(endOfFailure(error, this.stage === 'responding'));
  }

  #end(end: ExchangeEnd): void {
    const observer = this.#observer;
    if ('status' in end) this.#body?.end();
    this.abandon();
    observer?.ended(end);
  }
}
