import type { Finding, Rule, Severity } from './rule.js';

const WORST_FIRST: readonly Severity[] = ['error', 'warning', 'note'];

export const bySeverity = (a: Pick<Finding, 'severity'>, b: Pick<Finding, 'severity'>): number =>
  WORST_FIRST.indexOf(a.severity) - WORST_FIRST.indexOf(b.severity);

/** The root causes that the evidence shows, worst first. */
export function diagnose<Seen>(rules: Readonly<Record<string, Rule<Seen>>>, evidence: Seen): Finding[] {
  const found = Object.entries(rules).flatMap(([code, { severity, cause, fix, detect, adviceFor }]) => {
    const message = detect(evidence);
    return message === undefined ? [] : [{ code, severity, message, cause, fix, ...adviceFor?.(evidence) }];
  });
  const roots = found.filter(({ code }) => !found.some((other) => rules[other.code]?.explains?.includes(code)));
  const refinedBy = (code: string): string[] =>
    roots.flatMap((other) => (rules[code]?.refines?.includes(other.code) ? other.code : []));
  const refined = roots.flatMap(({ code }) => refinedBy(code));
  return roots
    .filter(({ code }) => !refined.includes(code))
    .map((finding) =>
      refinedBy(finding.code).length > 0 ? { ...finding, inPlaceOf: refinedBy(finding.code) } : finding,
    )
    .sort(bySeverity);
}
