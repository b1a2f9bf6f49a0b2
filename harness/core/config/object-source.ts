/** An experiment that a program gives as an object, held to the limits of a file. */
import { BadInputError } from '../primitives/bad-input.js';
import { type KeyPath, writeKeyPath } from '../primitives/key-path.js';
import { describeType, isPlainObject } from '../primitives/value-types.js';
import { LIMITS } from './limits.js';
import { TOO_DEEP } from './yaml-documents.js';
import type { YamlSource } from './yaml-source.js';

/** Gives a copy without the undefined values. Numbers and booleans keep their types, which every scalar accepts. */
export function readObject(object: object, source: string): YamlSource {
  const inputError = (path: KeyPath, message: string): BadInputError =>
    new BadInputError({ place: { source }, key: writeKeyPath(path) || undefined, message });
  // Counted during the copy, since a few shared objects can stand for more values than fit in memory.
  let length = 0;

  const copy = (value: unknown, path: KeyPath, parents: readonly unknown[]): unknown => {
    length += String(path.at(-1) ?? '').length + (typeof value === 'string' ? value.length : 1);
    if (length > LIMITS.fileBytes)
      throw inputError(path, `takes the experiment over the limit of ${LIMITS.fileBytes / 2 ** 20} MiB. Shorten it.`);
    if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value))
      return value;
    if (!Array.isArray(value) && !isPlainObject(value))
      throw inputError(path, `is ${describeType(value)}, which an experiment cannot hold. ${fixFor(value)}`);
    if (parents.includes(value)) throw inputError(path, 'leads back to an object that holds it. Remove the cycle.');
    if (parents.length >= LIMITS.yamlDepth) throw inputError(path, `${TOO_DEEP}. Flatten it.`);
    if ((Array.isArray(value) ? value : Object.keys(value)).length > LIMITS.yamlItems)
      throw inputError(path, `is over the limit of ${LIMITS.yamlItems} items. Leave some out.`);

    const entries = (Array.isArray(value) ? [...value.entries()] : Object.entries(value))
      .filter(([, inner]) => inner !== undefined)
      .map(([step, inner]) => [step, copy(inner, [...path, step], [...parents, value])]);
    return Array.isArray(value) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries);
  };
  return { value: copy(object, [], []), placeOf: () => ({ source }) };
}

function fixFor(value: unknown): string {
  if (typeof value === 'function') return 'Call it, and give what it returns.';
  if (typeof value === 'number' || typeof value === 'bigint') return 'Write an ordinary number.';
  if (value instanceof Promise) return 'Await it.';
  if (value instanceof URL) return 'Write it as a string: fileURLToPath(url) for a file, or else url.href.';
  return 'Write a string, a number, a boolean, an array or a plain object.';
}
