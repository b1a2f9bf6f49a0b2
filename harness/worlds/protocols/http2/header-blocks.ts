/** HPACK, from RFC 7541. Requests are not compressed, since they travel only over loopback. */

import hpack from 'hpack.js';
import type { Headers } from '../../../core/world/protocol.js';
import { ProtocolError } from './frames.js';

/** One entry of a block. A number is an index into the table. */
type Instruction =
  | { readonly kind: 'indexed'; readonly index: number }
  | { readonly kind: 'literal' | 'to-be-indexed'; readonly name: string | number; readonly value: string }
  | { readonly kind: 'resize'; readonly bytes: number };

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
  readonly #table = hpack.table.create({ maxSize: TABLE_BYTES });
  /** Responses in a row often have the same block, and Huffman code is slow to read. */
  #last: { readonly block: Buffer; readonly instructions: readonly Instruction[] } | undefined;

  decode(block: Buffer): Headers {
    try {
      if (!this.#last?.block.equals(block)) this.#last = { block, instructions: instructionsIn(block) };
      return this.#follow(this.#last.instructions);
    } catch (cause) {
      throw new ProtocolError('a header block cannot be decoded', { cause });
    }
  }

  #follow(instructions: readonly Instruction[]): Headers {
    const table = this.#table;
    const headers: [string, string][] = [];
    for (const each of instructions) {
      if (each.kind === 'resize') table.updateSize(each.bytes);
      else if (each.kind === 'indexed') {
        const { name, value } = table.lookup(each.index);
        headers.push([name, value]);
      } else {
        const name = typeof each.name === 'string' ? each.name : table.lookup(each.name).name;
        if (each.kind === 'to-be-indexed') table.add(name, each.value, name.length, each.value.length);
        headers.push([name, each.value]);
      }
    }
    return headers;
  }
}

function instructionsIn(block: Buffer): Instruction[] {
  const decoder = hpack.decoder.create();
  const text = (): string => {
    if (decoder.buffer.peekUInt8() !== 0) return hpack.utils.stringify(decoder.decodeStr());
    // For an empty string the library calls `new Buffer`, and Node would print a warning.
    decoder.buffer.skip(1);
    return '';
  };
  const next = (): Instruction => {
    if (decoder.decodeBit()) return { kind: 'indexed', index: decoder.decodeInt() };
    if (decoder.decodeBit()) return { kind: 'to-be-indexed', name: decoder.decodeInt() || text(), value: text() };
    if (decoder.decodeBit()) return { kind: 'resize', bytes: decoder.decodeInt() };
    // Whether a proxy may index the field.
    decoder.decodeBit();
    return { kind: 'literal', name: decoder.decodeInt() || text(), value: text() };
  };
  const instructions: Instruction[] = [];
  decoder.push(block);
  while (!decoder.isEmpty()) instructions.push(next());
  return instructions;
}
