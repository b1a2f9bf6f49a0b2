import { ChunkedBody } from './chunked-body.js';
import { parseHead, type ResponseHead } from './response-head.js';

/** Limits all response heads together, 1xx included, and trailers separately. See docs/reference/experiments.md. */
export const HEAD_LIMIT_BYTES = 300 * 1024;

const BLANK_LINE = /\n\r?\n/;

export interface ResponseListener {
  onHead(head: ResponseHead): void;
  /** Set by `onHead` if the body is wanted. The bytes are valid only during the call. */
  readonly onBody: ((bytes: Buffer) => void) | undefined;
}

/** A number is the offset at which the response ends. */
type Progress = number | 'incomplete' | 'malformed';

/**
 * Reads one response. Node's parser and undici's refuse responses that other clients accept, such as an unasked
 * `100 Continue` or a 304 with a length, and the server would be blamed.
 */
export class ResponseParser {
  /** Undefined until the final head is complete. */
  head: ResponseHead | undefined;
  readonly #listener: ResponseListener;
  readonly #isBodiless: boolean;
  /** The start of a head that is not complete yet. */
  #pending = '';
  #interimBytes = 0;
  #chunkedBody: ChunkedBody | undefined;
  #bodyBytesLeft = Infinity;

  constructor(method: string, listener: ResponseListener) {
    this.#isBodiless = method === 'HEAD';
    this.#listener = listener;
  }

  read(bytes: Buffer): Progress {
    const from = this.head ? 0 : this.#readHead(bytes);
    if (typeof from === 'string') return from;
    const { onBody } = this.#listener;
    if (this.#chunkedBody) return this.#chunkedBody.read(bytes, from, onBody);
    const to = Math.min(bytes.length, from + this.#bodyBytesLeft);
    if (to > from) onBody?.(bytes.subarray(from, to));
    this.#bodyBytesLeft -= to - from;
    return this.#bodyBytesLeft === 0 ? to : 'incomplete';
  }

  #readHead(bytes: Buffer): Progress {
    let text = this.#pending + bytes.toString('latin1');
    for (;;) {
      // Some servers end the previous body with a line break too many.
      if (text[0] === '\r' || text[0] === '\n') text = text.replace(/^[\r\n]+/, '');
      const blank = BLANK_LINE.exec(text);
      const headBytes = blank ? blank.index + blank[0].length : text.length;
      if (this.#interimBytes + headBytes > HEAD_LIMIT_BYTES) return 'malformed';
      if (!blank) {
        this.#pending = text;
        return 'HTTP/'.startsWith(text.slice(0, 5)) ? 'incomplete' : 'malformed';
      }
      const head = parseHead(text.slice(0, blank.index));
      if (!head) return 'malformed';
      text = text.slice(headBytes);
      if (head.status >= 200 || head.status === 101) {
        this.#beginBody(this.#isBodiless ? { ...head, framing: 0 } : head);
        return bytes.length - text.length;
      }
      this.#interimBytes += headBytes;
    }
  }

  #beginBody(head: ResponseHead): void {
    this.head = head;
    if (head.framing === 'chunked') this.#chunkedBody = new ChunkedBody(HEAD_LIMIT_BYTES);
    else if (head.framing !== 'until-close') this.#bodyBytesLeft = head.framing;
    this.#listener.onHead(head);
  }
}
