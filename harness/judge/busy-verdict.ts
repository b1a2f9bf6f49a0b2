/** What becomes of a verdict other than `pass` when the machine was busy. */

import type { History } from '../history/history.js';
import type { Assessment } from './assessment.js';
import type { Comparison } from './baseline/compare.js';
import { withTolerance } from './baseline/tolerance.js';
import { describeDisturbance, stretchFits } from './disturbance.js';
import { describeUnaccepted } from './error-gate.js';
import type { FailedExpectation } from './expectations.js';
import type { VerdictDecision } from './overall.js';
import type { Basis } from './waiting.js';
import { limitRanOut, weigh } from './waiting.js';

export interface BusyInput {
  readonly assessment: Assessment;
  readonly history: History;
  readonly missed: readonly FailedExpectation[];
  /** The codes of the errors that nothing accepts. */
  readonly unaccepted: readonly string[];
  readonly baseline: Comparison | undefined;
}

/** The decision stands if the machine cannot explain some part of it. */
export function verdictWhenBusy(input: BusyInput, decision: VerdictDecision): VerdictDecision {
  const { history, assessment } = input;
  const doubted = (figures?: string): VerdictDecision => ({
    verdict: 'inconclusive',
    reason: `${decision.reason}, but ${describeDisturbance(assessment.disturbance)}${figures ? `; ${figures}` : ''}`,
    reasonCode: 'disturbed',
    doubt: 'disturbed',
  });
  if (history.stretch !== undefined && stretchFits(assessment.disturbance, history.stretch)) return decision;
  if (decision.verdict !== 'fail' && decision.doubt !== 'unconfirmed') return doubted();

  const weighed = basesOf(input, decision)
    // Waiting is measured in real time, and the margins of a stretched run in the experiment's.
    .filter(({ basis, isRange }) => history.stretch === undefined || (basis === 'order' && !isRange))
    .map((part) => ({ ...part, ...weigh(part.basis, history) }));
  const standing = weighed.filter(({ stands }) => stands);
  const [first] = standing.toSorted((a, b) => Number(a.isRange) - Number(b.isRange));
  if (!first) return doubted(weighed.find(({ sum }) => sum)?.sum);
  const restsOnError = first.error !== undefined && decision.reasonCode !== 'error-finding';
  const stated = restsOnError ? `${decision.reason}; ${describeUnaccepted(input.unaccepted)}` : decision.reason;
  const reason = first.sum ? `${stated}. The machine was busy, but ${first.sum}` : stated;
  // A range fails only if a second run confirms the miss.
  return first.isRange
    ? { verdict: 'inconclusive', reason, reasonCode: 'unconfirmed', doubt: 'unconfirmed' }
    : { ...decision, reason };
}

function basesOf(
  { history, assessment, missed, unaccepted, baseline }: BusyInput,
  { reasonCode }: VerdictDecision,
): { basis: Basis; isRange: boolean; error?: string }[] {
  const exact = (basis: Basis) => ({ basis, isRange: false });
  const { basisOf, metrics, losses, mayJustBeSlow } = assessment;
  if (history.ending?.reason === 'never-ready') {
    const sinceMs = history.generations.at(-1)?.spawnedMs ?? 0;
    return [exact(mayJustBeSlow ? limitRanOut(sinceMs, history.endMs, 'during the start') : 'order')];
  }
  // A slow restart could lose enough requests to keep a trigger from coming. A crash that takes them all could not.
  const lostToCrash =
    losses.length > 0 &&
    losses.every(({ fellTo, cause }) => ['crash', 'down', 'none'].includes(fellTo) && cause !== 'timeout');
  if (reasonCode === 'trigger-prevented' && lostToCrash) return [exact('order')];

  const ofMetric = (metric: string | undefined, limit: number | undefined, varies = false): Basis => {
    const value = metrics[metric ?? ''] ?? null;
    return metric === undefined || limit === undefined || value === null
      ? undefined
      : basisOf?.({ metric, value: Number(value), limit, varies });
  };
  const regressions = baseline?.differences.filter(({ regression }) => regression) ?? [];
  return [
    ...missed.map(({ found, metric, limit }) =>
      exact(found === undefined ? ofMetric(metric, limit) : basisOf?.({ found })),
    ),
    ...regressions.map(({ metric, baseline: before, now, direction }) => {
      if (!Array.isArray(before))
        return exact(before === null && direction !== 'worse' ? undefined : ofMetric(metric, Number(before)));
      const [low, high] = withTolerance(metric, before);
      return { basis: ofMetric(metric, Number(now) > high ? high : low, true), isRange: true };
    }),
    ...unaccepted.map((error) => ({ ...exact(basisOf?.({ found: error })), error })),
  ];
}
