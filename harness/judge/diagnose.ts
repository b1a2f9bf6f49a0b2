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
    const { severity, cause, fix, detect, about, adviceFor } = rule;
    const message = detect(evidence);
    if (message === undefined) return [];
    const seen = { code, severity, message, ...(about && { about: about(evidence) }), cause, fix };
    return { ...seen, ...adviceFor?.(evidence), countedBy: countsOfHarm(rule, evidence) };
  });
  const links = found.flatMap((by) =>
    found.flatMap((other) => {
      const as = rules[by.code]?.hides?.[other.code];
      return as && bySeverity(by, other) <= 0 ? { by: by.code, hidden: other.code, as } : [];
    }),
  );
  // What is only a symptom neither stands in place of another finding, nor has one in its place.
  const isSymptom = (code: string): boolean => links.some(({ hidden, as }) => as === 'symptom' && hidden === code);
  const kept = links.filter(({ by, hidden, as }) => as === 'symptom' || !(isSymptom(by) || isSymptom(hidden)));
  return found
    .map((finding) => {
      const own = kept.filter(({ by }) => by === finding.code);
      const inPlaceOf = own.flatMap(({ hidden, as }) => (as === 'coarser' ? hidden : []));
      const symptoms = own.flatMap(({ hidden, as }) => (as === 'symptom' ? hidden : []));
      const hiddenBy = kept.flatMap(({ by, hidden }) => (hidden === finding.code ? by : []));
      return {
        ...finding,
        ...(inPlaceOf.length > 0 && { inPlaceOf }),
        ...(symptoms.length > 0 && { symptoms }),
        hiddenBy,
      };
    })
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
