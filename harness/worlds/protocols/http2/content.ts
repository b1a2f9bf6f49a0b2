import type { ExchangeEnd, ExchangeObserver, Headers } from '../../../core/world/protocol.js';
import type { RequestPlan } from '../../../core/world/spec.js';
import { readAsText } from '../shared/body-text.js';

/** What the streams carry: plain HTTP, or gRPC. */
export interface Content {
  /** Throws if the request cannot be sent. */
  encode(request: RequestPlan): Encoded;
  decode(
    request: RequestPlan,
    head: { readonly status: number; readonly headers: Headers },
    readerFor: ExchangeObserver['readerFor'],
    authority: string,
  ): Response;
}

export interface Encoded {
  readonly method: string;
  readonly path: string;
  /** Laid over the request's own. */
  readonly headers: Headers;
  readonly body: Buffer | undefined;
}

/** A response that has begun. */
export interface Response {
  /** As far as the headers tell. */
  readonly status: number;
  /** Absent if the body is not wanted. */
  readonly data?: (bytes: Buffer) => void;
  /** Called when the server has ended the stream. */
  end(trailers: Headers | undefined): ExchangeEnd;
}

export const plainHttp: Content = {
  encode({ method, path, body: text }) {
    const body = text ? Buffer.from(text) : undefined;
    return { method, path, headers: body ? [['content-length', String(body.length)]] : [], body };
  },

  decode(_, { status, headers }, readerFor, authority) {
    const reader = readerFor?.(status);
    if (!reader) return { status, end: () => ({ status }) };
    const body = readAsText(reader, headers, authority);
    return {
      status,
      data: body.data,
      end() {
        body.end();
        return { status };
      },
    };
  },
};
