import {
  type ClientHttp2Session,
  type ClientHttp2Stream,
  constants,
  type IncomingHttpHeaders,
  type OutgoingHttpHeaders,
} from 'node:http2';
import type { ExchangeEnd, ExchangeObserver } from '../../../core/world/protocol.js';
import type { RequestPlan } from '../../../core/world/spec.js';
import { resolveSecrets } from '../../os/environment.js';
import type { Content, Response } from './content.js';

const { NGHTTP2_CANCEL, NGHTTP2_PROTOCOL_ERROR, NGHTTP2_REFUSED_STREAM } = constants;

/** What an exchange needs of its connection. */
export interface Carrier {
  readonly content: Content;
  readonly authority: string;
  /** From the server's latest GOAWAY. */
  readonly lastStreamId: number;
  cancel(exchange: Exchange): void;
  responded(streamId: number): void;
  /** Undefined while the connection lives, so that only the stream was ended. */
  failure(responseBegan: boolean): ExchangeEnd | undefined;
  ended(exchange: Exchange, end: ExchangeEnd): void;
}

/** Follows one request through its stream, and ends it exactly once. */
export class Exchange {
  readonly request: RequestPlan;
  readonly observer: ExchangeObserver;
  /** Undefined for a probe. */
  readonly id: number | undefined;
  /** Undefined until the request is written. */
  streamId: number | undefined;
  /** Changes if the exchange is moved before it is written. */
  carrier: Carrier;
  #stream: ClientHttp2Stream | undefined;
  #response: Response | undefined;
  #trailers: IncomingHttpHeaders | undefined;
  #sawEndStream = false;
  #heldBack: Buffer | undefined;
  #readTimer: NodeJS.Timeout | undefined;

  constructor(carrier: Carrier, request: RequestPlan, observer: ExchangeObserver, id: number | undefined) {
    [this.carrier, this.request, this.observer, this.id] = [carrier, request, observer, id];
  }

  get isResponding(): boolean {
    return this.#response !== undefined;
  }

  /** False if the request cannot be sent, which ends the exchange. */
  start(session: ClientHttp2Session): boolean {
    let stream: ClientHttp2Stream;
    try {
      stream = this.#write(session);
    } catch (error) {
      // An exchange never ends before `send` has returned.
      queueMicrotask(() =>
        this.carrier.ended(this, { unsendable: (error as NodeJS.ErrnoException).code ?? 'INVALID_MESSAGE' }),
      );
      return false;
    }
    [this.#stream, this.streamId] = [stream, stream.id];
    // Node ends the readable side in the same way for END_STREAM and for a reset, but marks a reset stream closed first.
    const { push } = stream;
    stream.push = (chunk) => {
      this.#sawEndStream ||= chunk === null && !stream.closed;
      return push.call(stream, chunk);
    };
    stream
      .on('response', (headers) => this.#read(stream, headers))
      .on('trailers', (trailers) => {
        this.#trailers = trailers;
      })
      .on('error', () => {})
      .on('end', () => this.#sawEndStream && this.#end())
      .on('close', () => this.#end());
    return true;
  }

  completeHeldBack(): void {
    if (this.#heldBack && this.#stream?.writable) this.#stream.end(this.#heldBack);
    this.#heldBack = undefined;
  }

  /** Lets go of the stream. One that is still open is cancelled. */
  abandon(): void {
    clearTimeout(this.#readTimer);
    const stream = this.#stream;
    this.#stream = undefined;
    if (stream && !stream.destroyed && !(this.#sawEndStream && stream.writableFinished)) stream.close(NGHTTP2_CANCEL);
    stream?.resume();
  }

  #write(session: ClientHttp2Session): ClientHttp2Stream {
    const { headers: ofContent, body } = this.carrier.content.encode(this.request);
    const headers: OutgoingHttpHeaders = { ':authority': this.carrier.authority };
    for (const [name, value] of Object.entries(resolveSecrets(this.request.headers))) {
      const lowerCase = name.toLowerCase();
      headers[lowerCase === 'host' ? ':authority' : lowerCase] = value;
    }
    const stream = session.request(Object.assign(headers, ofContent), { endStream: !body });
    if (body && this.request.holdBackMs !== undefined) {
      this.#heldBack = body.subarray(-1);
      stream.write(body.subarray(0, -1));
    } else if (body) stream.end(body);
    return stream;
  }

  #read(stream: ClientHttp2Stream, headers: IncomingHttpHeaders): void {
    if (!this.#stream) return;
    const { content, authority } = this.carrier;
    const response = content.decode(this.request, headers, this.observer.readerFor, authority);
    const { readAfterMs } = this.request;
    const read = (): unknown => (response.data ? stream.on('data', response.data) : stream.resume());
    this.#response = response;
    this.carrier.responded(stream.id ?? 0);
    if (readAfterMs === undefined) read();
    else this.#readTimer = setTimeout(read, readAfterMs);
    this.observer.responding(response.status);
  }

  #end(): void {
    if (this.#stream) this.carrier.ended(this, this.#outcome(this.#stream.rstCode));
  }

  #outcome(rstCode: number): ExchangeEnd {
    const response = this.#response;
    if (response && this.#sawEndStream) return response.end(this.#trailers);
    const neverBegun = rstCode === NGHTTP2_REFUSED_STREAM || (this.streamId ?? 0) > this.carrier.lastStreamId;
    if (!response && neverBegun) return { cause: 'refused-stream' };
    const failure = this.carrier.failure(response !== undefined);
    if (failure) return failure;
    if (response) return { cause: 'truncated' };
    return { cause: rstCode === NGHTTP2_PROTOCOL_ERROR ? 'malformed' : 'reset' };
  }
}
