/** For values that a program passes in, which may be anything. */

/** Not compared with `Object.prototype`, since a test runner may give each file its own. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: object | null = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Never quotes a string, which may be a secret. */
export function describeType(value: unknown): string {
  if (value === null || value === undefined || typeof value === 'boolean') return String(value);
  if (typeof value === 'number') return Number.isFinite(value) ? `the number ${value}` : String(value);
  if (typeof value === 'bigint') return 'a BigInt';
  if (value === '') return 'an empty string';
  if (typeof value !== 'object') return `a ${typeof value}`;
  if (Array.isArray(value)) return value.length === 0 ? 'an empty array' : 'an array';
  if (isPlainObject(value)) return 'an object';
  const name = value.constructor?.name;
  return name && name !== 'Object' ? `an instance of ${name}` : 'an object with a prototype of its own';
}
