const STATUS_LINE = /^HTTP\/(\d\.\d) +([1-9]\d\d)(?:\s|$)/;
/** A NUL, or a line that is neither a header nor the continuation of one. */
const BAD_LINE = /\0|\n(?![^\s:][^\n:]*:|[ \t])/;
const FRAMING_HEADER = /\n(?:(connection)|(content-length)|transfer-encoding)[ \t]*:([^\n]*(?:\n[ \t][^\n]*)*)/gi;
/** A length may be repeated, but not contradicted. */
const LENGTHS = /^,\s*(\d+)(?:\s*,\s*\1)*\s*$/;

export interface ResponseHead {
  readonly text: string;
  readonly status: number;
  /** A number is a length in bytes. */
  readonly framing: number | 'chunked' | 'until-close';
  /** What the server will do with the connection after this response. */
  readonly connection: 'keep-alive' | 'close' | 'upgrade';
}

/** Follows RFC 9112, section 6.3. Undefined if the head is malformed, or the length of the body cannot be told. */
export function parseHead(text: string): ResponseHead | undefined {
  const statusLine = STATUS_LINE.exec(text);
  if (!statusLine || BAD_LINE.test(text)) return undefined;
  const status = Number(statusLine[2]);
  let options = '';
  let lengths = '';
  let chunked = false;
  FRAMING_HEADER.lastIndex = 0;
  for (let match = FRAMING_HEADER.exec(text); match; match = FRAMING_HEADER.exec(text)) {
    const value = match[3] ?? '';
    if (match[1]) options += `,${value}`;
    else if (match[2]) lengths += `,${value}`;
    else chunked = /(^|,)\s*chunked\s*$/i.test(value);
  }
  const framing = status < 200 || status === 204 || status === 304 ? 0 : chunked ? 'chunked' : framingBy(lengths);
  if (framing === undefined) return undefined;
  return { text, status, framing, connection: connectionAfter(statusLine[1] ?? '', status, options) };
}

function framingBy(lengths: string): ResponseHead['framing'] | undefined {
  if (lengths === '') return 'until-close';
  const length = LENGTHS.exec(lengths)?.[1];
  return length === undefined ? undefined : Number(length);
}

function connectionAfter(version: string, status: number, options: string): ResponseHead['connection'] {
  if (status === 101) return /,\s*upgrade\s*(,|$)/i.test(options) ? 'upgrade' : 'close';
  if (version < '1.1') return /,\s*keep-alive\s*(,|$)/i.test(options) ? 'keep-alive' : 'close';
  return /,\s*close\s*(,|$)/i.test(options) ? 'close' : 'keep-alive';
}

/** A line that begins with white space continues the header before it, as RFC 9112, section 5.2, tells a client. */
export function headersOf({ text }: ResponseHead): [name: string, value: string][] {
  const headers: [string, string][] = [];
  for (const line of text.split('\n').slice(1)) {
    const colon = line.indexOf(':');
    if (/^\S/.test(line)) headers.push([line.slice(0, colon).trim().toLowerCase(), unpadded(line.slice(colon + 1))]);
    else {
      const [folded, more] = [headers.at(-1), unpadded(line)];
      if (folded && more) folded[1] += folded[1] ? ` ${more}` : more;
    }
  }
  return headers;
}

/** `trim` would take the byte 0xA0 too, which ends such letters as "à" in UTF-8. */
const unpadded = (value: string): string => /[^ \t\r](?:.*[^ \t\r])?/s.exec(value)?.[0] ?? '';
