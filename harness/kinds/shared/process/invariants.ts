/** What the invariants add to the assessment of a run. */

import type { History } from '../../../core/history/history.js';
import { formatList, pluralise } from '../../../core/primitives/format.js';
import type { Assessment, InvariantOutcome } from '../../../judge/assessment.js';
import type { Metric } from '../../../judge/metric.js';
import { unprovenIf } from '../../../judge/objection.js';
import type { ProcessPlan } from './plan.js';

/** A run has this only if it has invariants. */
export const INVARIANT_METRICS = {
  invariantsBroken: { label: { en: 'Invariants broken', tr: 'Bozulan değişmez' }, better: 'lower' },
} satisfies Record<string, Metric>;

export function invariantOutcomes(history: History): InvariantOutcome[] {
  return history
    .all('invariant-tried')
    .flatMap(({ name, moment, result, seen }) => (moment === 'after' ? { name, outcome: result, seen } : []));
}

export function assessInvariants(
  plan: ProcessPlan,
  history: History,
): Pick<Assessment, 'metrics' | 'invariants' | 'objections'> & { readonly summary?: string } {
  if (plan.invariants.length === 0) return { metrics: {}, objections: [] };
  const tried = invariantOutcomes(history);
  if (tried.length === 0)
    return {
      metrics: { invariantsBroken: null },
      invariants: plan.invariants.map(({ name }) => ({ name, outcome: 'unknown', seen: 'the run ended first' })),
      objections: unprovenIf(history.ending?.reason === 'complete' ? 'no invariant was tried' : undefined, UNJUDGED),
    };

  const [held, broken, unknown] = (['held', 'broken', 'unknown'] as const).map((wanted) =>
    tried.filter(({ outcome }) => outcome === wanted),
  ) as [InvariantOutcome[], InvariantOutcome[], InvariantOutcome[]];
  const isCounted = broken.length > 0 || unknown.length === 0;
  const parts = [
    broken.length > 0 && pluralise(broken.length, 'invariant was', 'invariants were').concat(' broken'),
    unknown.length > 0 && `${pluralise(unknown.length, 'invariant')} could not be asked`,
    held.length > 0 && `${pluralise(held.length, 'invariant')} held`,
  ].filter((part) => part !== false);
  return {
    metrics: { invariantsBroken: isCounted ? broken.length : null },
    invariants: tried,
    summary: `${formatList(parts)}.`,
    objections: unknown.flatMap(({ name, seen }) =>
      unprovenIf(`the invariant "${name}" could not be asked: ${seen}`, isCounted ? [] : UNJUDGED),
    ),
  };
}

const UNJUDGED = ['invariantsBroken', 'invariant-broken'];
