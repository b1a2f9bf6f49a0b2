/** Arithmetic over lists too long to spread into Math.max. An empty list gives null: not measured. */

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function highest(values: readonly number[]): number | null {
  return values.length === 0 ? null : values.reduce((a, b) => Math.max(a, b));
}

/** By nearest rank, so it is always a value that occurred. */
export function percentile(values: readonly number[], share: number): number | null {
  return Float64Array.from(values).sort()[Math.max(0, Math.ceil(share * values.length) - 1)] ?? null;
}

export function toTenth(value: number | null): number | null {
  return value === null ? null : Math.round(value * 10) / 10;
}

export function tally<Key extends string | number>(keys: Iterable<Key | undefined>): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const key of keys) if (key !== undefined) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
