import { parseExactJson } from '../../core/primitives/exact-json.js';
import { isMapping } from '../../core/primitives/key-path.js';
import type { Command } from '../../core/world/launcher.js';
import { nextPageField, READ_EVERY_RECORD } from './next-page.js';

/** A longer output is no page and no error message, and is not held. */
const LONGEST_PAGE = 2 ** 24;

/** One response, or one output of a command, held to see what it says about itself. */
export class Page {
  text = '';
  #parsed: { readonly value: unknown } | undefined;

  get isCut(): boolean {
    return this.text.length > LONGEST_PAGE;
  }

  add(piece: string): void {
    if (!this.isCut) this.text += piece;
  }

  /** Why this cannot be the end of the listing. */
  whyUnfinished(): string | undefined {
    const field = nextPageField(this.json());
    return field && `its ${field} field says that there is a next page, which was not read. ${READ_EVERY_RECORD}`;
  }

  /** One call of Redis's SCAN, SSCAN, HSCAN or ZSCAN prints its cursor first, which is 0 only at the end. */
  whyScanIsUnfinished(command: Command): string | undefined {
    const scans = /\b(redis|valkey)-cli .*(?<![\w-])[shz]?scan /i.test([command].flat().join(' '));
    return scans && /^(1\) ")?[1-9]\d*"?\r?\n/.test(this.text)
      ? 'its cursor says that the scan has a next page, which was not read. Use redis-cli --scan, SMEMBERS or HGETALL'
      : undefined;
  }

  /** GraphQL, JSON-RPC and others report an error with a status of 200. */
  reportsError(): boolean {
    const json = this.json();
    const error = isMapping(json) && (json.errors || json.error);
    return typeof error === 'object'
      ? Object.keys(error ?? {}).length > 0
      : typeof error === 'string' || error === true;
  }

  /** Undefined if the text is not JSON. */
  json(): unknown {
    this.#parsed ??= { value: this.isCut ? undefined : jsonOf(this.text) };
    return this.#parsed.value;
  }
}

/** The exact parser is much slower, and only a long number, such as a 64-bit id, needs it. */
export function jsonOf(text: string): unknown {
  try {
    return /[:,[]\s*\d{16}/.test(text) ? parseExactJson(text.trim()) : JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}
