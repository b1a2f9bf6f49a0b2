import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http2';
import type { ExchangeEnd, ExchangeObserver } from '../../../core/world/protocol.js';
import type { RequestPlan } from '../../../core/world/spec.js';
import { readAsText } from '../shared/body-text.js';

/** What the streams carry: plain HTTP, or gRPC. */
export interface Content {
  /** Throws if the request cannot be sent. The headers are laid over the request's own. */
  encode(request: RequestPlan): { readonly headers: OutgoingHttpHeaders; readonly body?: Buffer };
  decode(
    request: RequestPlan,
    headers: IncomingHttpHeaders,
    readerFor: ExchangeObserver['readerFor'],
    authority: string,
  ): Response;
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

  decode(_, headers, readerFor, authority) {
    const status = Number(headers[':status']);
    const reader = readerFor?.(status);
    if (!reader) return { status, end: () => ({ status }) };
    const body = readAsText(reader, headerPairs(headers), authority);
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
