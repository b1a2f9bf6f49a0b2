/** HPACK, from RFC 7541. Requests are not compressed, since they travel only over loopback. */

import hpack from 'hpack.js';
import type { Headers } from '../../../core/world/protocol.js';
import { ProtocolError } from './frames.js';

type Field = Headers[number];

const TABLE_BYTES = 4096;
/** Starts the first block. A server that allows only a small table would otherwise wait to hear of the change. */
export const NO_TABLE = '\x20';

export const fieldText = (name: string, value: string): string =>
  `\0${lengthText(name.length)}${name}${lengthText(value.length)}${value}`;

function lengthText(length: number): string {
  if (length < 127) return String.fromCharCode(length);
  let text = '\x7f';
  let rest = length - 127;
  for (; rest >= 128; rest >>= 7) text += String.fromCharCode(128 | (rest & 127));
  return text + String.fromCharCode(rest);
}

/** Decodes the blocks of one connection, which must all pass through here in order. */
export class HeaderDecoder {
  readonly #decoder = hpack.decoder.create();
  readonly #table = hpack.table.create({ maxSize: TABLE_BYTES });

  decode(block: Buffer): Headers {
    const headers: Field[] = [];
    if (block.length > 0) this.#decoder.push(block);
    try {
      while (!this.#decoder.isEmpty()) {
        const field = this.#next();
        if (field) headers.push(field);
      }
    } catch (cause) {
      throw new ProtocolError('a header block cannot be decoded', { cause });
    }
    return headers;
  }

  /** The first bits tell an indexed field, one to be indexed, a new size of the table, and a plain field apart. */
  #next(): Field | undefined {
    const [decoder, table] = [this.#decoder, this.#table];
    if (decoder.decodeBit()) {
      const { name, value } = table.lookup(decoder.decodeInt());
      return [name, value];
    }
    if (decoder.decodeBit()) {
      const [name, value] = this.#literal();
      table.add(name, value, name.length, value.length);
      return [name, value];
    }
    if (decoder.decodeBit()) {
      table.updateSize(decoder.decodeInt());
      return undefined;
    }
    // Whether a proxy may index the field.
    decoder.decodeBit();
    return this.#literal();
  }

  #literal(): Field {
    const index = this.#decoder.decodeInt();
    return [index === 0 ? this.#text() : this.#table.lookup(index).name, this.#text()];
  }

  #text(): string {
    return hpack.utils.stringify(this.#decoder.decodeStr());
  }
}
