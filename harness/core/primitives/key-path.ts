/** The keys and indexes that lead to one value of an experiment. */
export type KeyPath = readonly (string | number)[];

export function writeKeyPath(path: KeyPath): string {
  return path.map((step, index) => (typeof step === 'number' ? `[${step}]` : index > 0 ? `.${step}` : step)).join('');
}

/** Reads `faults[0].after` and `faults.0.after` alike. */
export function readKeyPath(text: string): KeyPath | undefined {
  const steps = text
    .trim()
    .replace(/\[(\d+)\]/g, '.$1')
    .split('.');
  if (!steps.every((step) => /^[^\s[\]]+$/.test(step) && step !== '__proto__')) return undefined;
  return steps.map((step) => (/^\d+$/.test(step) ? Number(step) : step));
}

export function startsWith(path: KeyPath, prefix: KeyPath): boolean {
  return prefix.every((step, index) => path[index] === step);
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(value: unknown, path: KeyPath): unknown {
  return path.reduce((inner, step) => (inner as Record<string | number, unknown> | null | undefined)?.[step], value);
}

/** Each value that is no list and no mapping, with its path. */
export function leavesOf(value: unknown, path: KeyPath = []): [KeyPath, unknown][] {
  if (Array.isArray(value)) return value.flatMap((item, index) => leavesOf(item, [...path, index]));
  return isMapping(value)
    ? Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...path, key]))
    : [[path, value]];
}

/** For a key that exitdrill wrote, or has checked. */
export const pathOfKey = (key: string): KeyPath => readKeyPath(key) ?? [key];

/** Without the entries that `drops` picks, at any depth of mappings. */
export function withoutEntries(value: unknown, drops: (key: string, inner: unknown) => boolean): unknown {
  if (!isMapping(value)) return value;
  const kept = Object.entries(value).filter(([key, inner]) => !drops(key, inner));
  return Object.fromEntries(kept.map(([key, inner]) => [key, withoutEntries(inner, drops)]));
}
