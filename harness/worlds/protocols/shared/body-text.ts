import { StringDecoder } from 'node:string_decoder';
import type { Headers, ResponseReader } from '../../../core/world/protocol.js';
import { compressionsIn, decompress, LONGEST_COMPRESSED_BYTES } from './compression.js';

export interface BodySink {
  data(bytes: Buffer): void;
  /** Called only if the response is complete. */
  end(): void;
}

const PIECE_BYTES = 2 ** 16;

/** Gives the reader a response's headers, and then its body as text, decompressed. */
export function readAsText(reader: ResponseReader, headers: Headers, authority: string): BodySink {
  reader.headers?.(headers, authority);
  if (!reader.text) return { data: ({ length }) => reader.received?.(length), end: () => reader.end?.() };
  const valuesOf = (wanted: string): string[] => headers.filter(([name]) => name === wanted).map(([, value]) => value);
  const compressions = compressionsIn([...valuesOf('content-encoding'), ...valuesOf('transfer-encoding')]);
  // A TextDecoder would drop the byte order mark by itself, but making one costs as much as a whole request.
  const decoder = new StringDecoder();
  let isAtStart = true;
  const pass = (bytes: Buffer): void => {
    const text = decoder.write(bytes);
    reader.text?.(isAtStart && text[0] === '\uFEFF' ? text.slice(1) : text);
    isAtStart &&= text === '';
  };
  if (compressions.length === 0) return { data: pass, end: () => reader.end?.() };

  const held: Buffer[] = [];
  let heldBytes = 0;
  return {
    data(bytes) {
      // The link reuses its buffer, so the bytes are copied.
      if (heldBytes <= LONGEST_COMPRESSED_BYTES) held.push(Buffer.from(bytes));
      heldBytes += bytes.length;
    },
    end() {
      const body = decompress(Buffer.concat(held), compressions);
      if ('problem' in body) reader.unreadable?.(body.problem);
      else for (let at = 0; at < body.length; at += PIECE_BYTES) pass(body.subarray(at, at + PIECE_BYTES));
      reader.end?.();
    },
  };
}
