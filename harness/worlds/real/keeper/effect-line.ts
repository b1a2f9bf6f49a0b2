import type { Mask } from '../../../core/config/secrets/mask.js';
import { type EventOf, VERBS } from '../../../core/history/events.js';

export const LONGEST_KEY = 200;

export const quoted = (line: string, mask: Mask): string => JSON.stringify(mask(line).trim().slice(0, 60));

/** Parses `VERB KEY`; undefined for an empty line. The harness masks the key, since it knows the stated ids. */
export function readEffectLine(line: string, atMs: number, mask: Mask): EventOf<'effect' | 'garbled'> | undefined {
  const [, word = '', key] = /^(\S+)\s+(\S.*)$/.exec(line.trim()) ?? [];
  const verb = VERBS.find((each) => each === word.toLowerCase());
  if (verb && key && key.length <= LONGEST_KEY) return { type: 'effect', atMs, verb, key };
  return line.trim() === '' ? undefined : { type: 'garbled', atMs, why: `it has the line ${quoted(line, mask)}` };
}
