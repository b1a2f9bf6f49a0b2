/** Arithmetic over lists too long to spread into Math.max. An empty list gives null: not measured. */

type Numbers = Iterable<number> & { readonly length: number };

export function sum(values: Numbers): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function highest(values: Numbers): number | null {
  let most = -Infinity;
  for (const value of values) most = Math.max(most, value);
  return values.length === 0 ? null : most;
}

export function lowest(values: Numbers): number | null {
  let least = Infinity;
  for (const value of values) least = Math.min(least, value);
  return values.length === 0 ? null : least;
}

/** By nearest rank, so it is always a value that occurred. */
export function percentile(values: Numbers, share: number): number | null {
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
