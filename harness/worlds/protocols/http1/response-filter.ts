import type { Readable } from 'node:stream';
import { ChunkedBody } from './chunked-body.js';

/** Limits all response heads together, 1xx included, and trailers separately. See docs/reference/experiments.md. */
export const HEAD_LIMIT_BYTES = 300 * 1024;
export const MALFORMED_RESPONSE = 'MALFORMED_RESPONSE';

const CHUNKED = 'transfer-encoding:chunked\r\n';
const LAST_CHUNK = '0\r\n\r\n';
const STATUS_LINE = /^HTTP\/(\d\.\d) +([1-9]\d\d)(?:\s|$)/;
const BLANK_LINE = /\n\r?\n/;
/** A NUL, or a line that is neither a header nor the continuation of one. */
const BAD_LINE = /\0|\n(?![^\s:][^\n:]*:|[ \t])/;
const FRAMING_HEADER = /\n(connection|content-length|transfer-encoding|upgrade)[ \t]*:([^\n]*(?:\n[ \t][^\n]*)*)/gi;

/** Takes what the filter keeps from undici. */
export interface ResponseTap {
  onHead(status: number, head: string): void;
  /** Set by `onHead` if the body is wanted. */
  readonly onBody: ((data: Buffer) => void) | undefined;
}

export function headersOf(head: string): [name: string, value: string][] {
  return [...head.matchAll(/\n([^\s:][^\n:]*):(.*)/g)].map(([, name = '', value = '']) => [
    name.trim().toLowerCase(),
    value.trim(),
  ]);
}

/**
 * undici refuses responses that other clients accept, such as an unasked `100 Continue` or a 304 with a length, and
 * has no option for that. So each head is read here, and undici gets a strict one with only the headers that frame
 * the body. Of a chunked body, undici gets only the end. Any other body passes through untouched.
 */
export class ResponseFilter {
  readonly #stream: Readable;
  /** The start of a head that is not complete yet. Undefined when no head is expected. */
  #pending: string | undefined;
  #interimBytes = 0;
  #chunkedBody: ChunkedBody | undefined;
  #tap: ResponseTap | undefined;

  constructor(stream: Readable) {
    this.#stream = stream;
    // undici pulls with read(). A second stream in between would cost every connection far more.
    const read = stream.read;
    stream.read = (size) => {
      for (;;) {
        const chunk: Buffer | null = read.call(stream, size);
        if (chunk === null || (this.#pending === undefined && !this.#chunkedBody)) return chunk;
        const filtered = this.#chunkedBody ? this.#filterBody(this.#chunkedBody, chunk) : this.#filterHead(chunk);
        if (filtered) return filtered;
      }
    };
  }

  expectResponse(tap: ResponseTap): void {
    this.#tap = tap;
    this.#pending = '';
    this.#interimBytes = 0;
    this.#chunkedBody = undefined;
  }

  #filterHead(chunk: Buffer): Buffer | undefined {
    let text = this.#pending + chunk.toString('latin1');
    for (;;) {
      // Some servers end the previous body with a line break too many.
      if (text[0] === '\r' || text[0] === '\n') text = text.replace(/^[\r\n]+/, '');
      const blank = BLANK_LINE.exec(text);
      const headBytes = blank ? blank.index + blank[0].length : text.length;
      if (this.#interimBytes + headBytes > HEAD_LIMIT_BYTES || !'HTTP/'.startsWith(text.slice(0, 5)))
        return this.#failAsMalformed();
      if (!blank) {
        this.#pending = text;
        return undefined;
      }
      const head = text.slice(0, blank.index);
      const [, version, code] = STATUS_LINE.exec(head) ?? [];
      if (version === undefined || BAD_LINE.test(head)) return this.#failAsMalformed();
      const status = Number(code);
      text = text.slice(headBytes);
      if (status < 200 && status !== 101) {
        this.#interimBytes += headBytes;
        continue;
      }
      const headers = framingHeaders(head, status);
      if (headers === undefined) return this.#failAsMalformed();
      this.#pending = undefined;
      this.#tap?.onHead(status, head);
      const strictHead = `HTTP/${version < '1.1' ? '1.0' : '1.1'} ${status} \r\n${headers}\r\n`;
      if (!headers.endsWith(CHUNKED)) return Buffer.from(strictHead + text, 'latin1');
      this.#chunkedBody = new ChunkedBody(HEAD_LIMIT_BYTES);
      return this.#filterBody(this.#chunkedBody, chunk.subarray(chunk.length - text.length), strictHead);
    }
  }

  #filterBody(body: ChunkedBody, chunk: Buffer, head = ''): Buffer | undefined {
    const end = body.read(chunk, this.#tap?.onBody);
    if (end === 'malformed') return this.#failAsMalformed();
    if (end === 'incomplete') return head === '' ? undefined : Buffer.from(head, 'latin1');
    this.#chunkedBody = undefined;
    return Buffer.from(head + LAST_CHUNK + chunk.toString('latin1', end), 'latin1');
  }

  #failAsMalformed(): undefined {
    this.#stream.destroy(Object.assign(new Error('malformed response'), { code: MALFORMED_RESPONSE }));
    return undefined;
  }
}

/** Follows RFC 9112, section 6.3. Undefined if the length of the body cannot be told. */
function framingHeaders(head: string, status: number): string | undefined {
  let headers = '';
  let lengths: string | undefined;
  let chunked = false;
  FRAMING_HEADER.lastIndex = 0;
  for (let match = FRAMING_HEADER.exec(head); match; match = FRAMING_HEADER.exec(head)) {
    const name = match[1]?.toLowerCase();
    const value = match[2]?.trim() ?? '';
    if (name === 'content-length') lengths = lengths === undefined ? value : `${lengths},${value}`;
    else if (name === 'transfer-encoding') chunked = /(^|,)\s*chunked$/i.test(value);
    else headers += `${name}:${value.replace(/[^ -~]/g, ' ')}\r\n`;
  }
  if (status === 101) return headers;
  if (status === 204 || status === 304) return `${headers}content-length:0\r\n`;
  if (chunked) return headers + CHUNKED;
  if (lengths === undefined) return headers;
  // A length may be repeated, but not contradicted.
  const length = /^(\d+)(?:\s*,\s*\1)*$/.exec(lengths)?.[1];
  return length === undefined ? undefined : `${headers}content-length:${length}\r\n`;
}
