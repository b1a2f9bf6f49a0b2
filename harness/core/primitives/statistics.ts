/** Statistics of long or lazy lists. Null stands for "not measured", as in a metric. */
import { max, min } from 'd3-array';

export { sum } from 'd3-array';
export const highest = (values: Iterable<number>): number | null => max(values) ?? null;
export const lowest = (values: Iterable<number>): number | null => min(values) ?? null;

/** By nearest rank, so it is always a value that occurred. */
export function percentile(values: Iterable<number> & { readonly length: number }, share: number): number | null {
  // Not Float64Array.from, which first gathers the values as objects.
  const sorted = new Float64Array(values.length);
  let index = 0;
  for (const value of values) sorted[index++] = value;
  return sorted.sort()[Math.max(0, Math.ceil(share * values.length) - 1)] ?? null;
}

export function toTenth(value: number | null): number | null {
  return value === null ? null : Math.round(value * 10) / 10;
}

export function tally<Key extends string | number>(keys: Iterable<Key | undefined>): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const key of keys) if (key !== undefined) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
