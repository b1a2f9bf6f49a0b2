/** Turns zod's issues into one message for each invalid key. */
import type * as z from 'zod';
import type { KeyPath } from '../primitives/key-path.js';
import { describeValue } from './scalars.js';

interface KeyProblem {
  readonly path: KeyPath;
  readonly message: string;
}

type Issue = z.core.$ZodIssue;

export function keyProblems(issues: readonly Issue[], parent: KeyPath = []): KeyProblem[] {
  return issues.flatMap((issue): KeyProblem[] => {
    const path = [...parent, ...(issue.path as KeyPath)];
    switch (issue.code) {
      case 'unrecognized_keys':
        return issue.keys.map((key, index) => ({
          path: [...path, key],
          message: issue.message.split('\n')[index] ?? issue.message,
        }));
      case 'invalid_union':
        return keyProblems(intendedForm(issue.errors, issue.input), path);
      case 'invalid_key':
        return keyProblems(issue.issues, path);
      case 'invalid_type':
        return [{ path, message: wrongType(issue.expected, issue.input) }];
      default:
        return [{ path, message: issue.message }];
    }
  });
}

/** The issues of the union member that the user most likely meant. */
function intendedForm(forms: readonly Issue[][], input: unknown): Issue[] {
  const isOtherForm = (issue: Issue): boolean =>
    issue.path.length === 0 &&
    (issue.code === 'invalid_type' || (issue.code === 'custom' && issue.params?.type === 'object'));
  const candidates = forms.filter((issues) => !issues.some(isOtherForm));
  // Where a key takes a word or a quantity, the quantity is listed last.
  return (/^[-.\d]/.test(String(input)) ? candidates.at(-1) : candidates[0]) ?? forms[0] ?? [];
}

function wrongType(expected: string, input: unknown): string {
  const wanted = expected === 'array' ? 'a list, as [a, b] or one "- item" a line' : 'a mapping, as "key: value" lines';
  if (input === undefined) return 'is missing. Add it; `exitdrill init` writes an example.';
  return `${input === null ? 'has no value' : `is ${describeValue(input)}`}. Write ${wanted}.`;
}
