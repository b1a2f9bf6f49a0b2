/** Checks the types of options, for callers that no compiler has checked. */

import * as z from 'zod';
import { BadInputError, type Problem } from '../core/primitives/bad-input.js';
import { suggest } from '../core/primitives/suggest.js';
import { describeType, isPlainObject } from '../core/primitives/value-types.js';

export const STRING = z.string().describe('a string');
export const STRINGS = z.array(z.string()).readonly().describe('an array of strings');
export const BOOLEAN = z.boolean().describe('true or false');
// Not `instanceof`: a test environment such as jsdom has its own class.
export const ABORT_SIGNAL = z
  .custom<AbortSignal>(
    (value) => typeof value === 'object' && value !== null && 'aborted' in value && 'addEventListener' in value,
  )
  .describe('an AbortSignal');

export const optionProblem = (option: string, message: string): Problem => ({ place: { source: option }, message });

export function unknownOptions(options: object, known: readonly string[], owner: string): Problem[] {
  return Object.keys(options)
    .filter((option) => !known.includes(option))
    .map((option) => optionProblem(option, `is not an option of ${owner}. ${suggest(option, known)}`));
}

type Read<Shape> = { [Name in keyof Shape]?: z.output<Shape[Name]> };

/** Gives the options that have a value. A schema's description says what to give in place of a wrong one. */
export function readOptions<Shape extends Readonly<Record<string, z.ZodType>>>(
  options: unknown,
  shape: Shape,
): Read<Shape> {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw new BadInputError(optionProblem('options', `is ${describeType(options)}. Give an object.`));
  const read = Object.entries(shape).flatMap(([name, schema]) => {
    const value: unknown = Reflect.get(options, name);
    return value === undefined || value === null ? [] : { name, schema, value, parsed: schema.safeParse(value) };
  });
  const problems = read.flatMap(({ name, schema, value, parsed }) =>
    parsed.success ? [] : optionProblem(name, `${describeMisfit(value)}. Give ${schema.description}.`),
  );
  if (problems.length > 0) throw new BadInputError(problems);
  return Object.fromEntries(read.map(({ name, parsed }) => [name, parsed.data])) as Read<Shape>;
}

function describeMisfit(value: unknown): string {
  const isFilled = (Array.isArray(value) || isPlainObject(value) || typeof value === 'string') && value !== '';
  return isFilled ? `is ${describeType(value)} that does not fit` : `is ${describeType(value)}`;
}
