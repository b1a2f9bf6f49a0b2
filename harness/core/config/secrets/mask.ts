/** Replaces the secrets in a text that is shown or stored: a log line, a response, a message. */

import { BadInputError, type Problem, type SourceLocation } from '../../primitives/bad-input.js';
import { findInText, secretsInEcho, type TextSort } from './find.js';
import { searchFor } from './search.js';
import { replaceSpans } from './spans.js';

export type Mask = (text: string) => string;

export const MASK = '***';
/** Bounds the cost of a line, for a worker that echoes commands without end. */
const MOST_LEARNT = 100;

/** Masks these secrets, and nothing else. */
export function valueMasker(secrets: readonly string[]): Mask {
  const search = searchFor(secrets);
  return (text) => replaceSpans(text, search(text), () => MASK);
}

/** Masks these secrets, and those that the text itself shows to be secrets. */
export function masker(secrets: readonly string[], sort: TextSort = 'log'): Mask {
  const search = searchFor(secrets);
  return (text) => {
    const spans = [...search(text), ...findInText(text, sort)];
    return spans.length === 0 ? text : replaceSpans(text, spans, () => MASK);
  };
}

/** For a process's output. A secret in an echoed command, such as a script of package.json, is known from then on. */
export function outputMasker(secrets: readonly string[]): Mask {
  const learnt = new Set<string>();
  let mask = masker(secrets);
  return (line) => {
    const before = learnt.size;
    if (before < MOST_LEARNT) for (const secret of secretsInEcho(line).slice(0, MOST_LEARNT)) learnt.add(secret);
    if (learnt.size > before) mask = masker([...secrets, ...learnt]);
    return mask(line);
  };
}

/** A place with no line is an option, which is shown with its value. */
export const maskedPlace = (place: SourceLocation, secrets: readonly string[]): SourceLocation =>
  place.line === undefined ? { ...place, source: valueMasker(secrets)(place.source) } : place;

/** A message about bad input quotes that input. */
export function maskedProblems(problems: readonly Problem[], secrets: readonly string[]): Problem[] {
  const mask = valueMasker(secrets);
  return problems.map((problem) => ({
    ...problem,
    ...(problem.place && { place: maskedPlace(problem.place, secrets) }),
    message: mask(problem.message),
  }));
}

export function withMaskedProblems<Value>(secrets: readonly string[], action: () => Value): Value {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof BadInputError)) throw error;
    throw new (error.constructor as typeof BadInputError)(maskedProblems(error.problems, secrets));
  }
}
