import * as httpRules from '../kinds/http/findings/index.js';
import * as itemRules from '../kinds/jobs/findings/index.js';
import { QUEUE_RULES } from '../kinds/queue/findings/index.js';
import { SCHEDULE_RULES } from '../kinds/schedule/findings/index.js';
import type { Explanation, Finding, Rule, Severity } from './rule.js';

export type FindingCode =
  keyof typeof httpRules | keyof typeof itemRules | keyof typeof QUEUE_RULES | keyof typeof SCHEDULE_RULES;

export const HTTP_RULES = { ...httpRules };
export const ITEM_RULES = { ...itemRules };
export const RULES: Readonly<Record<FindingCode, Explanation>> = {
  ...HTTP_RULES,
  ...ITEM_RULES,
  ...QUEUE_RULES,
  ...SCHEDULE_RULES,
};
export const FINDING_CODES = Object.keys(RULES) as FindingCode[];

const WORST_FIRST: readonly Severity[] = ['error', 'warning', 'note'];

export const bySeverity = (a: Finding, b: Finding): number =>
  WORST_FIRST.indexOf(a.severity) - WORST_FIRST.indexOf(b.severity);

/** The root causes that the evidence shows, worst first. */
export function diagnose<Seen>(rules: Partial<Record<FindingCode, Rule<Seen>>>, evidence: Seen): Finding[] {
  const found = FINDING_CODES.flatMap((code) => {
    const { severity, cause, fix } = RULES[code];
    const message = rules[code]?.detect(evidence);
    return message === undefined
      ? []
      : [{ code, severity, message, cause, fix, ...rules[code]?.adviceFor?.(evidence) }];
  });
  return found
    .filter(({ code }) => !found.some((other) => RULES[other.code].explains?.includes(code)))
    .sort(bySeverity);
}
