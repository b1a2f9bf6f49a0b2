/** Checks the types of options, for callers that no compiler has checked. */

import { BadInputError, type Problem } from '../core/primitives/bad-input.js';
import { describeType, isPlainObject } from '../core/primitives/value-types.js';

export interface OptionType {
  readonly wanted: string;
  fits(value: unknown): boolean;
}

export type OptionTypes<Options> = Readonly<Record<keyof Options, OptionType>>;

export const isStrings = (value: unknown): value is string[] =>
  Array.isArray(value) && [...value].every((item) => typeof item === 'string');

export const STRING: OptionType = { wanted: 'a string', fits: (value) => typeof value === 'string' };
export const STRINGS: OptionType = { wanted: 'an array of strings', fits: isStrings };
export const BOOLEAN: OptionType = { wanted: 'true or false', fits: (value) => typeof value === 'boolean' };
export const ABORT_SIGNAL: OptionType = {
  wanted: 'an AbortSignal',
  // Not `instanceof`: a test environment such as jsdom has its own class.
  fits: (value) => typeof value === 'object' && value !== null && 'aborted' in value && 'addEventListener' in value,
};

export const optionProblem = (option: string, message: string): Problem => ({ place: { source: option }, message });

/** Gives the options that have a value. */
export function readOptions<Options extends object>(options: Options, types: OptionTypes<Options>): Options {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw new BadInputError(optionProblem('options', `is ${describeType(options)}. Give an object.`));
  const given = Object.entries<OptionType>(types).flatMap(([option, type]) => {
    const value: unknown = options[option as keyof Options];
    return value === undefined || value === null ? [] : { option, type, value };
  });
  const problems = given.flatMap(({ option, type, value }) =>
    type.fits(value) ? [] : optionProblem(option, `${describeMisfit(value)}. Give ${type.wanted}.`),
  );
  if (problems.length > 0) throw new BadInputError(problems);
  return Object.fromEntries(given.map(({ option, value }) => [option, value])) as Options;
}

function describeMisfit(value: unknown): string {
  const isFilled = (Array.isArray(value) || isPlainObject(value) || typeof value === 'string') && value !== '';
  return isFilled ? `is ${describeType(value)} that does not fit` : `is ${describeType(value)}`;
}
