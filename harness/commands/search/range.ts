import { ticks } from 'd3-array';
import { type Override, readOverride } from '../../core/config/overrides.js';
import { BadInputError, type SourceLocation } from '../../core/primitives/bad-input.js';
import { type KeyPath, writeKeyPath } from '../../core/primitives/key-path.js';
import {
  BYTES_PER_MIB,
  type Dimension,
  DURATION,
  RATE,
  readQuantity,
  SIZE,
  splitQuantity,
  writeQuantity,
} from '../../core/primitives/units.js';
import type { Expectations } from '../../judge/expect-schema.js';

/** The smallest step that `tune` takes in each kind of quantity: 1ms, 1MiB, 1/s. */
const STEPS: readonly (readonly [Dimension, number])[] = [
  [DURATION, 1],
  [SIZE, BYTES_PER_MIB],
  [RATE, 3600],
];

/** The values that a key may take in `tune`. */
export interface ValueRange {
  readonly key: string;
  readonly low: number;
  readonly high: number;
  readonly step: number;
  write(amount: number): string;
  override(amount: number): Override;
}

/** Reads `key.path=LOW..HIGH`, for whole numbers, durations, sizes and rates. */
export function readRange(variation: string): ValueRange {
  const place = { source: `--vary ${variation}` };
  const { path, value } = readOverride(variation, place);
  const ends = String(value)
    .split('..')
    .map((end) => end.trim());
  if (ends.length === 2 && ends.every((end) => /^\d+$/.test(end)))
    return rangeOf(path, place, ends.map(Number), 1, String);

  for (const [dimension, step] of ends.length === 2 ? STEPS : []) {
    const amounts = ends
      .map((end) => readQuantity(end, dimension))
      .flatMap((reading) => ('amount' in reading ? reading.amount : []));
    if (amounts.length === 2) return rangeOf(path, place, amounts, step, (amount) => writeQuantity(amount, dimension));
  }
  throw new BadInputError({
    place,
    message: 'is not a range. Write LOW..HIGH with a unit on both, as in 50ms..2s, or two whole numbers.',
  });
}

function rangeOf(
  path: KeyPath,
  place: SourceLocation,
  [low = 0, high = 0]: readonly number[],
  step: number,
  write: (amount: number) => string,
): ValueRange {
  if (low >= high) throw new BadInputError({ place, message: 'does not rise. Put the smaller value first.' });
  return {
    key: writeKeyPath(path),
    low,
    high,
    step,
    write,
    override: (amount) => ({ path, value: write(amount), place }),
  };
}

export const withoutExpectations = (): Override[] =>
  ['expect=', 'sim.expect='].map((assignment) => readOverride(assignment));

/**
 * Reads goals such as `dropped=0` and `downtimeMs<=2000` as the overrides that make them the only expectations.
 * The errors that the experiment names stay accepted.
 */
export function readGoals(goals: readonly string[], { findings }: Expectations = {}): Override[] {
  const named = [...new Set([...(findings?.present ?? []), ...(findings?.ignore ?? [])])];
  const accepted = named.length > 0 ? [readOverride(`expect.findings.ignore=[${named}]`)] : [];
  const wanted = goals.map((goal): Override => {
    const place = { source: `--goal ${goal}` };
    const [, metric, relation, value] = /^\s*([\w.]+)\s*(<=|>=|=)\s*(\S+)\s*$/.exec(goal) ?? [];
    if (metric === undefined)
      throw new BadInputError({
        place,
        message: "is not a goal. Write dropped=0, 'answered>=6' or 'downtimeMs<=2000'.",
      });
    return {
      path: ['expect', ...metric.split('.'), ...(relation === '=' ? [] : [relation === '<=' ? 'max' : 'min'])],
      value,
      place,
    };
  });
  return [...withoutExpectations(), ...accepted, ...wanted];
}

/** Rewrites `key.path=LOW..HIGH` as a list of about `count` round values with both ends. A list stays as it is. */
export function withRangeListed(variation: string, count: number): string {
  const [, key, from = '', to = ''] = /^([^=]*)=\s*([^,\s]+?)\s*\.\.\s*([^,\s]+)\s*$/.exec(variation) ?? [];
  if (key === undefined) return variation;
  const isFraction = [from, to].every((end) => /^\d+(\.\d+)?$/.test(end)) && `${from}${to}`.includes('.');
  if (isFraction && Number(from) < Number(to))
    return `${key}=${[...new Set([Number(from), ...ticks(Number(from), Number(to), count), Number(to)])]}`;
  const { low, high, step, write } = readRange(variation);
  // Round in the unit of the high end, so that a range of days gets whole days.
  const written = splitQuantity(write(high))?.amount ?? high;
  const unit = written > 1 && high / written > 1000 ? high / written : step;
  const between = ticks(low / unit, high / unit, count).filter(Number.isInteger);
  return `${key}=${[...new Set([low, ...between.map((amount) => amount * unit), high])].map(write)}`;
}
