import type { Metrics } from './metric.js';
import type { Finding, Rule, Severity } from './rule.js';

const WORST_FIRST: readonly Severity[] = ['error', 'warning', 'note'];

export const bySeverity = (a: Pick<Finding, 'severity'>, b: Pick<Finding, 'severity'>): number =>
  WORST_FIRST.indexOf(a.severity) - WORST_FIRST.indexOf(b.severity);

/** A finding as gates see it. */
export interface Detected extends Finding {
  /** The findings of this run that list this one in `inPlaceOf` or `symptoms`. */
  readonly hiddenBy: readonly string[];
  /** Each entry is one way to count the harm in this run, such as `[graceKills]` or `[dropped, rejected]`. */
  readonly countedBy: readonly (readonly string[])[];
}

/** Everything that the evidence shows, worst first. */
export function diagnose<Seen extends { readonly metrics: Metrics }>(
  rules: Readonly<Record<string, Rule<Seen>>>,
  evidence: Seen,
): Detected[] {
  const found = Object.entries(rules).flatMap(([code, rule]) => {
    const { severity, cause, fix, detect, adviceFor } = rule;
    const message = detect(evidence);
    if (message === undefined) return [];
    return { code, severity, message, cause, fix, ...adviceFor?.(evidence), countedBy: countsOfHarm(rule, evidence) };
  });
  const hidden = (by: Finding, relation: 'explains' | 'refines'): string[] =>
    found
      .filter((other) => rules[by.code]?.[relation]?.includes(other.code) && bySeverity(by, other) <= 0)
      .map(({ code }) => code);
  const explained = found.flatMap((finding) => hidden(finding, 'explains'));
  const related = found.map((finding) => {
    const symptoms = hidden(finding, 'explains');
    const inPlaceOf = hidden(finding, 'refines').filter(
      (code) => ![code, finding.code].some((each) => explained.includes(each)),
    );
    return { ...finding, ...(inPlaceOf.length > 0 && { inPlaceOf }), ...(symptoms.length > 0 && { symptoms }) };
  });
  return related
    .map((finding) => ({
      ...finding,
      hiddenBy: related.flatMap((other) => (codesOf(other).slice(1).includes(finding.code) ? other.code : [])),
    }))
    .sort(bySeverity);
}

/** The finding's own code, then those of the findings that it hides. */
export const codesOf = ({ code, inPlaceOf = [], symptoms = [] }: Finding): string[] => [
  code,
  ...inPlaceOf,
  ...symptoms,
];

/** The root causes, and the hidden findings in `also`. */
export function shownFindings(detected: readonly Detected[], also: readonly string[] = []): Finding[] {
  return detected.flatMap(({ hiddenBy, countedBy: _, ...finding }) =>
    hiddenBy.length === 0 || also.includes(finding.code) ? finding : [],
  );
}

function countsOfHarm<Seen extends { readonly metrics: Metrics }>(
  { countedIn = [], losses }: Rule<Seen>,
  evidence: Seen,
): string[][] {
  const outcomes = [...new Set(losses?.(evidence).map(({ request }) => request.outcome))];
  const counts = countedIn.filter((metric) => evidence.metrics[metric]).map((metric) => [metric]);
  return outcomes.length > 0 ? [...counts, outcomes] : counts;
}
