import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http2';
import { StringDecoder } from 'node:string_decoder';
import type { ExchangeEnd, ExchangeObserver } from '../../world/protocol.js';
import type { RequestPlan } from '../../world/spec.js';

/** What the streams carry: plain HTTP, or gRPC. */
export interface Content {
  /** Throws if the request cannot be sent. The headers are laid over the request's own. */
  encode(request: RequestPlan): { readonly headers: OutgoingHttpHeaders; readonly body?: Buffer };
  decode(request: RequestPlan, headers: IncomingHttpHeaders, readerFor: ExchangeObserver['readerFor']): Response;
}

/** A response that has begun. */
export interface Response {
  /** As far as the headers tell. */
  readonly status: number;
  /** Absent if the body is not wanted. */
  readonly data?: (bytes: Buffer) => void;
  /** Called when the server has ended the stream. */
  end(trailers: IncomingHttpHeaders | undefined): ExchangeEnd;
}

export const headerPairs = (headers: IncomingHttpHeaders): [name: string, value: string][] =>
  Object.entries(headers).flatMap(([name, values = []]) =>
    name.startsWith(':') ? [] : [values].flat().map((value): [string, string] => [name, value]),
  );

export const plainHttp: Content = {
  encode({ method, path, body: text }) {
    const body = text ? Buffer.from(text) : undefined;
    return { headers: { ':method': method, ':path': path, ...(body && { 'content-length': body.length }) }, body };
  },

  decode(_, headers, readerFor) {
    const status = Number(headers[':status']);
    const reader = readerFor?.(status);
    if (!reader) return { status, end: () => ({ status }) };
    const decoder = new StringDecoder();
    reader.headers?.(headerPairs(headers));
    return {
      status,
      data: (bytes) => reader.text(decoder.write(bytes)),
      end() {
        reader.end?.();
        return { status };
      },
    };
  },
};
