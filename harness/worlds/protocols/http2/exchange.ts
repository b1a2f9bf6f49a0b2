import type { ExchangeEnd, ExchangeObserver, Headers } from '../../../core/world/protocol.js';
import type { RequestPlan } from '../../../core/world/spec.js';
import { INVALID_MESSAGE } from '../shared/sendable.js';
import { endOfSocket } from '../shared/socket-failure.js';
import type { Content, Response } from './content.js';
import { ERROR, ProtocolError, WINDOW_BYTES } from './frames.js';
import { areRegular, type Origin, requestBlock, responseHead } from './message-rules.js';
import type { Session, StreamListener } from './session.js';

/** What an exchange needs of its connection. */
export interface Carrier extends Origin {
  readonly content: Content;
  cancel(exchange: Exchange): void;
  responded(streamId: number): void;
  ended(exchange: Exchange, end: ExchangeEnd): void;
}

let made = 0;

/** Follows one request through its stream, and ends it exactly once. */
export class Exchange implements StreamListener {
  readonly key = made++;
  readonly request: RequestPlan;
  readonly observer: ExchangeObserver;
  /** Undefined for a probe. */
  readonly id: number | undefined;
  /** Undefined until the request is written. */
  streamId: number | undefined;
  /** Changes if the exchange is moved before it is written. */
  carrier: Carrier;
  /** Set while the stream is held. */
  #session: Session | undefined;
  #response: Response | undefined;
  #trailers: Headers | undefined;
  /** Undefined if the response states no length. */
  #bodyBytesLeft: number | undefined;
  #unacknowledgedBytes = 0;
  #sawEndStream = false;
  #resetCode: number = ERROR.cancel;
  /** Set while a slow client does not read. The stream's window bounds what it holds. */
  #unread: { readonly pieces: Buffer[]; readonly timer: NodeJS.Timeout } | undefined;

  constructor(carrier: Carrier, request: RequestPlan, observer: ExchangeObserver, id: number | undefined) {
    this.carrier = carrier;
    this.request = request;
    this.observer = observer;
    this.id = id;
  }

  get isResponding(): boolean {
    return this.#response !== undefined;
  }

  /** False if the request cannot be sent, which ends the exchange. */
  start(session: Session): boolean {
    const { carrier, request } = this;
    try {
      const encoded = carrier.content.encode(request);
      const block = requestBlock(carrier, request, encoded);
      this.streamId = session.request(block, encoded.body, request.holdBackMs !== undefined, this);
    } catch {
      // An exchange never ends before `send` has returned.
      queueMicrotask(() => carrier.ended(this, { unsendable: INVALID_MESSAGE }));
      return false;
    }
    this.#session = session;
    return true;
  }

  /** Lets go of the stream. One that is still open is reset. */
  abandon(): void {
    clearTimeout(this.#unread?.timer);
    this.#session?.release(this.streamId ?? 0, this.#sawEndStream, this.#resetCode);
    this.#session = undefined;
  }

  onHeaders(headers: Headers, endsStream: boolean): void {
    if (!this.#response) this.#readHead(headers, endsStream);
    else if (endsStream && areRegular(headers)) this.#trailers = headers;
    else this.#failAsMalformed();
    if (endsStream) this.#endStream();
  }

  onData(bytes: Buffer, windowBytes: number, endsStream: boolean): void {
    if (this.#bodyBytesLeft !== undefined) this.#bodyBytesLeft -= bytes.length;
    this.#unacknowledgedBytes += windowBytes;
    if (!this.#response || (this.#bodyBytesLeft ?? 0) < 0) this.#failAsMalformed();
    else if (this.#unread) this.#unread.pieces.push(bytes);
    else this.#response.data?.(bytes);
    if (endsStream) this.#endStream();
    else if (!this.#unread) this.#acknowledge();
  }

  onReset(code: number): void {
    if (this.#sawEndStream) return;
    const cause = code === ERROR.refusedStream ? 'refused-stream' : code === ERROR.protocol ? 'malformed' : 'reset';
    this.carrier.ended(this, { cause: this.#response ? 'truncated' : cause });
  }

  /** The connection is gone. A slow client may have the whole response all the same. */
  onLost(error: Error | undefined): void {
    if (this.#sawEndStream) this.#catchUp();
    else if (error instanceof ProtocolError) this.carrier.ended(this, { cause: 'malformed' });
    else this.carrier.ended(this, endOfSocket(error, this.isResponding));
  }

  #readHead(fields: Headers, endsStream: boolean): void {
    const { carrier, request, observer } = this;
    const head = responseHead(fields, request.method);
    if (!head || (endsStream && (head.status < 200 || head.bodyBytes))) this.#failAsMalformed();
    else if (head.status >= 200) {
      this.#response = carrier.content.decode(request, head, observer.readerFor, carrier.authority);
      this.#bodyBytesLeft = head.bodyBytes;
      if (request.readAfterMs !== undefined)
        this.#unread = { pieces: [], timer: setTimeout(() => this.#catchUp(), request.readAfterMs) };
      carrier.responded(this.streamId ?? 0);
      observer.responding(this.#response.status);
    }
  }

  #catchUp(): void {
    for (const bytes of this.#unread?.pieces.splice(0) ?? []) this.#response?.data?.(bytes);
    clearTimeout(this.#unread?.timer);
    this.#unread = undefined;
    if (this.#sawEndStream) this.#endStream();
    else this.#acknowledge();
  }

  #acknowledge(): void {
    if (this.#unacknowledgedBytes < WINDOW_BYTES / 2) return;
    this.#session?.acknowledge(this.streamId ?? 0, this.#unacknowledgedBytes);
    this.#unacknowledgedBytes = 0;
  }

  #endStream(): void {
    if (!this.#session) return;
    this.#sawEndStream = true;
    if (!this.#response || this.#bodyBytesLeft) this.#failAsMalformed();
    else if (!this.#unread) this.carrier.ended(this, this.#response.end(this.#trailers));
  }

  #failAsMalformed(): void {
    this.#resetCode = ERROR.protocol;
    this.carrier.ended(this, { cause: this.#response ? 'truncated' : 'malformed' });
  }
}
