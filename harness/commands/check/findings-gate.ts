import type { Expectations } from '../../judge/expect-schema.js';
import type { Explanation } from '../../judge/rule.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import { KINDS } from '../../kinds/index.js';

type KindName = keyof typeof KINDS;

const rulesOf = (kind: KindName): Readonly<Record<string, Explanation>> => KINDS[kind].rules;

export const errorCodesOf = (kind: KindName): FindingCode[] =>
  Object.entries(rulesOf(kind)).flatMap(([code, { severity }]) => (severity === 'error' ? (code as FindingCode) : []));

/** A drill forbids every error that is not ignored. What an ignored one can hide fails only where it is found alone. */
export function findingsGate(kind: KindName, ignored: readonly string[]): Expectations['findings'] {
  const hiddenBy = (code: string): string[] => Object.keys(rulesOf(kind)[code]?.hides ?? {});
  const withHidden = (code: string): string[] => [code, ...hiddenBy(code).flatMap(withHidden)];
  const lifted = ignored.flatMap(withHidden);
  const ignore = [...new Set(ignored)];
  return { absent: errorCodesOf(kind).filter((code) => !lifted.includes(code)), ...(ignore.length > 0 && { ignore }) };
}
