/** Building blocks that several sections of an experiment share. */
import * as z from 'zod';
import { suggest } from '../primitives/suggest.js';
import { nonEmptyText, text, textLike } from './scalars.js';

/** A mapping with these keys and no others. A key with nothing under it counts as an empty mapping. */
export function section<Shape extends z.ZodRawShape>(shape: Shape) {
  const keys = z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => `is an unknown key. ${suggest(key, Object.keys(shape))}`).join('\n')
        : undefined,
  });
  return z.preprocess((input) => (input === null ? {} : input), keys);
}

/** Reports a problem with a section as a whole, or with one of its keys. */
export function addIssue(context: z.RefinementCtx, message: string, ...path: (string | number)[]): void {
  context.addIssue({ code: 'custom', message, path });
}

export function keysGiven<Key extends string>(value: Partial<Record<Key, unknown>>, keys: readonly Key[]): Key[] {
  return keys.filter((key) => value[key] !== undefined);
}

export const command = z
  .union([
    nonEmptyText,
    z.array(text).refine(([program]) => Boolean(program), 'is empty. Write [program, argument, …].'),
  ])
  .describe('A list is run directly; one string runs under sh. {port} is replaced.');

export const variableName = textLike(/^[^=\s\0]+$/, 'the name of an environment variable, such as API_TOKEN');

export const fromEnv = section({ fromEnv: variableName }).describe(
  'Taken from the environment of exitdrill, masked in logs and never stored.',
);
