/** What invariants add to the checks of an experiment, and to the assessment of a run. */

import { group } from 'd3-array';
import type * as z from 'zod';
import { addIssue, keysGiven } from '../../../core/config/objects.js';
import type { History } from '../../../core/history/history.js';
import { formatList, pluralise } from '../../../core/primitives/format.js';
import type { InvariantsSettings } from '../../../engine/audit/invariants/schema.js';
import type { Assessment, InvariantOutcome } from '../../../judge/assessment.js';
import type { Metric } from '../../../judge/metric.js';
import { unprovenIf } from '../../../judge/objection.js';
import { uncomparedRowNotices } from '../../../judge/uncompared-rows.js';
import type { ProcessPlan } from './plan.js';

/** A run has this only if it has invariants. */
export const INVARIANT_METRICS = {
  invariantsBroken: { label: { en: 'Invariants broken', tr: 'Bozulan değişmez' }, better: 'lower' },
} satisfies Record<string, Metric>;

const UNJUDGED = ['invariantsBroken', 'invariant-broken'];

function invariantOutcomes(history: History): InvariantOutcome[] {
  const tries = history.all('invariant-tried');
  const before = tries.filter(({ moment }) => moment === 'before');
  return tries
    .filter(({ moment }) => moment === 'after')
    .map(({ name, result, seen, printed }, index): InvariantOutcome => {
      const heldBefore = before[index]?.result === 'held';
      if (result === 'broken' && !heldBefore)
        return { name, outcome: 'unknown', seen: `a fault fired before it was ever seen to hold, and then ${seen}` };
      return {
        name,
        outcome: result,
        seen,
        ...(printed && heldBefore && !before[index]?.printed && { printedRows: true }),
      };
    });
}

export const brokenInvariants = (history: History): InvariantOutcome[] =>
  invariantOutcomes(history).filter(({ outcome }) => outcome === 'broken');

export const invariantNotices = (history: History): string[] => uncomparedRowNotices(invariantOutcomes(history));

export function assessInvariants(
  plan: ProcessPlan,
  history: History,
): Pick<Assessment, 'metrics' | 'invariants' | 'objections'> & { readonly summary?: string } {
  if (plan.invariants.length === 0) return { metrics: {}, objections: [] };
  const tried = invariantOutcomes(history);
  if (tried.length === 0)
    return {
      metrics: { invariantsBroken: null },
      invariants:
        history.all('phase-began')[0] &&
        plan.invariants.map(({ name }) => ({ name, outcome: 'unknown', seen: 'the run ended first' })),
      objections: unprovenIf(history.ending?.reason === 'complete' ? 'no invariant was tried' : undefined, UNJUDGED),
    };

  const { held = [], broken = [], unknown = [] } = Object.fromEntries(group(tried, ({ outcome }) => outcome));
  const isCounted = broken.length > 0 || unknown.length === 0;
  const parts = [
    broken.length > 0 && `${pluralise(broken.length, 'invariant was', 'invariants were')} broken`,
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

/** Refuses a route that cannot be asked before the load, and an expectation that nothing measures. */
export function checkInvariants(
  { invariants = {}, expect = {} }: { readonly invariants?: InvariantsSettings; readonly expect?: object },
  whyNoRoute: string | undefined,
  context: z.RefinementCtx,
): void {
  for (const [name, { http }] of Object.entries(invariants))
    if (http !== undefined && whyNoRoute !== undefined) addIssue(context, whyNoRoute, 'invariants', name, 'http');
  if (Object.keys(invariants).length > 0) return;
  for (const metric of keysGiven<string>(expect, Object.keys(INVARIANT_METRICS)))
    addIssue(context, 'counts invariants, and there are none. Add one under invariants.', 'expect', metric);
}
