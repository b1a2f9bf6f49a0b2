/** Readers of values. Each gives undefined for text that its platform would not accept. */
import { constants } from 'node:os';
import { LIMITS } from '../../../../core/config/limits.js';
import { amountOf, DURATION, SIZE, writeQuantity } from '../../../../core/primitives/units.js';

export const asDuration = (ms: number): string => writeQuantity(Math.round(ms), DURATION);
export const asSize = (bytes: number): string => writeQuantity(Math.round(bytes), SIZE);

export const wholeNumber = (text: string): number | undefined => (/^\d+$/.test(text) ? Number(text) : undefined);

export function parseBoolean(text: string): boolean | undefined {
  return /^(1|y|yes|t|true|on)$/i.test(text) ? true : /^(0|n|no|f|false|off)$/i.test(text) ? false : undefined;
}

/** By name, with or without SIG, or by number. */
export function signalName(text: string): string | undefined {
  const name = text.toUpperCase().replace(/^(SIG)?/, 'SIG');
  const isRealTime = /^SIGRT(MIN(\+\d+)?|MAX(-\d+)?)$/.test(name) || (Number(text) >= 32 && Number(text) <= 64);
  if (isRealTime) return name;
  return Object.entries(constants.signals).find(([known, number]) => known === name || `${number}` === text)?.[0];
}

/** Terms such as `1min 30s`, added up. `units` gives the size of each unit, and may have one that is empty. */
export function parseQuantity(text: string, units: Readonly<Record<string, number>>): number | undefined {
  const terms = [...text.matchAll(/\+?(\d*\.?\d+) *([a-zA-Zµμ]*)(?!\.) */gy)];
  const allMatched = terms.length > 0 && terms.map(([term]) => term).join('') === text;
  const total = terms.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (units[unit] ?? Number.NaN), 0);
  return allMatched && !Number.isNaN(total) ? total : undefined;
}

/** Each suffix is `base` times the one before it. */
export function powers(base: number, suffixes: readonly string[]): Record<string, number> {
  return Object.fromEntries(suffixes.map((suffix, index) => [suffix, base ** (index + 1)]));
}

/** Nothing waits longer in a run, so a longer time is as good as for ever. */
export const LONGEST_MS = amountOf(LIMITS.duration, DURATION);
