import type * as z from 'zod';
import { BadInputError, type Problem } from '../primitives/bad-input.js';
import { type KeyPath, writeKeyPath } from '../primitives/key-path.js';
import { keyProblems } from './issues.js';
import type { YamlSource } from './yaml-source.js';

/** Parses the value whose key path is `under`. Throws with every problem, in file order. */
export function parseOrThrow<Value>(
  source: YamlSource,
  schema: z.ZodType<Value>,
  value: unknown,
  under: KeyPath = [],
): Value {
  // A file is read once, so compiling its schema would cost more than it saved.
  const parsed = schema.safeParse(value, { reportInput: true, jitless: true });
  if (parsed.success) return parsed.data;
  const problems = keyProblems(parsed.error.issues, under).map(({ path, message }) => problemAt(source, path, message));
  throw new BadInputError(problems.sort((a, b) => (a.place?.line ?? 0) - (b.place?.line ?? 0)));
}

export function problemAt(source: Pick<YamlSource, 'placeOf'>, path: KeyPath, message: string): Problem {
  return { place: source.placeOf(path), key: writeKeyPath(path) || undefined, message };
}
