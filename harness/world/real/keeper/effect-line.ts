import { type EventOf, VERBS } from '../../../history/events.js';

export const LONGEST_KEY = 200;

export type Effect = EventOf<'effect' | 'garbled'>;
export type Mask = (text: string) => string;

export const quoted = (line: string, mask: Mask): string => JSON.stringify(mask(line).trim().slice(0, 60));

/** `VERB KEY`. An empty line gives nothing. */
export function readEffectLine(line: string, atMs: number, mask: Mask): Effect | undefined {
  const [, word = '', key] = /^(\S+)\s+(\S.*)$/.exec(line.trim()) ?? [];
  const verb = VERBS.find((each) => each === word.toLowerCase());
  if (verb && key && key.length <= LONGEST_KEY) return { type: 'effect', atMs, verb, key: mask(key) };
  return line.trim() === '' ? undefined : { type: 'garbled', atMs, why: `it has the line ${quoted(line, mask)}` };
}
