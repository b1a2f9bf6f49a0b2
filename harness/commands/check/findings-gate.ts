import type { Expectations } from '../../judge/expect-schema.js';
import type { Explanation } from '../../judge/rule.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import { KINDS } from '../../kinds/index.js';

const RULES: Readonly<Record<string, Explanation>> = KINDS.http.rules;

export const ERROR_CODES = Object.keys(RULES).filter((code) => RULES[code]?.severity === 'error') as FindingCode[];

/** A drill forbids every error that is not ignored. What an ignored one can hide fails only where it is found alone. */
export function findingsGate(ignored: readonly string[]): Expectations['findings'] {
  const withHidden = (code: string): string[] => [code, ...Object.keys(RULES[code]?.hides ?? {}).flatMap(withHidden)];
  const lifted = ignored.flatMap(withHidden);
  const ignore = [...new Set(ignored)];
  return { absent: ERROR_CODES.filter((code) => !lifted.includes(code)), ...(ignore.length > 0 && { ignore }) };
}
