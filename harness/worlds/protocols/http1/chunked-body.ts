const CHUNK_SIZE = /^([0-9a-f]{1,13})[ \t]*(?:;|\r?$)/i;
const LINE_FEED = 0x0a;

/** Finds the end of a chunked body. Like curl, it allows bare line feeds, and spaces after a chunk's size. */
export class ChunkedBody {
  readonly #limitBytes: number;
  #expected: 'size' | 'data-end' | 'trailer' = 'size';
  #dataBytesLeft = 0;
  /** The part of a line that has arrived. */
  #line = '';
  #trailerBytes = 0;

  /** `limitBytes` applies to each size line, and to all trailers together. */
  constructor(limitBytes: number) {
    this.#limitBytes = limitBytes;
  }

  /** Returns the offset in `bytes` at which the body ends. `onData` gets the body without its framing. */
  read(bytes: Buffer, from: number, onData?: (data: Buffer) => void): number | 'incomplete' | 'malformed' {
    for (let offset = from; ; ) {
      const skipped = Math.min(this.#dataBytesLeft, bytes.length - offset);
      if (skipped > 0) onData?.(bytes.subarray(offset, offset + skipped));
      this.#dataBytesLeft -= skipped;
      offset += skipped;
      const lineEnd = bytes.indexOf(LINE_FEED, offset);
      const line = this.#line + bytes.toString('latin1', offset, lineEnd < 0 ? bytes.length : lineEnd);
      const isBlank = line === '' || line === '\r';
      if (this.#trailerBytes + line.length > this.#limitBytes) return 'malformed';
      if (this.#expected === 'data-end' && !isBlank) return 'malformed';
      this.#line = lineEnd < 0 ? line : '';
      if (lineEnd < 0) return 'incomplete';
      offset = lineEnd + 1;

      if (this.#expected === 'data-end') this.#expected = 'size';
      else if (this.#expected === 'trailer') {
        if (isBlank) return offset;
        this.#trailerBytes += line.length + 1;
      } else {
        const size = CHUNK_SIZE.exec(line.replace(/^0+(?=\w)/, ''))?.[1];
        if (size === undefined) return 'malformed';
        this.#dataBytesLeft = Number.parseInt(size, 16);
        this.#expected = this.#dataBytesLeft === 0 ? 'trailer' : 'data-end';
      }
    }
  }
}
