import type { Judgement } from '../experiment/result.js';
import { describeDisturbance } from '../judge/disturbance.js';
import type { VerdictDecision } from '../judge/verdict.js';

const MOST_ATTEMPTS = 3;

/**
 * The verdict over the attempts at one run so far, or `again` if another is due.
 * Only doubt earns another attempt: an undisturbed miss of an exact figure stands at once.
 */
export function verdictOrRetry(attempts: readonly Judgement[], retryIfDisturbed: boolean): VerdictDecision | 'again' {
  const last = attempts.at(-1);
  if (!last) return 'again';
  const earlier = attempts.slice(0, -1);
  const { verdict, reason, reasonCode, doubt } = last;

  const worseBefore = earlier.flatMap(worseMetrics);
  if (worseMetrics(last).some((metric) => worseBefore.includes(metric)))
    return {
      verdict: 'fail',
      reason: `${reason}, confirmed by a second run`,
      reasonCode: 'regression',
      doubt: undefined,
    };
  // After a miss, a pass counts only if it was undisturbed: noise can hide a fault as well as fake one.
  const noisyPass =
    verdict === 'pass' && last.disturbance.state === 'disturbed' && (retryIfDisturbed || earlier.length > 0);
  if (doubt === undefined && !noisyPass) return { verdict, reason, reasonCode };
  if (attempts.length < MOST_ATTEMPTS) return 'again';

  // The figures shown are the last attempt's, so a reason from an earlier attempt gives its number.
  const missed = attempts.findLastIndex((attempt) => attempt.doubt !== undefined);
  const earlierMiss = missed >= 0 && missed < earlier.length && `in attempt ${missed + 1}, ${attempts[missed]?.reason}`;
  const lastResult = noisyPass ? `the last attempt passed, but ${describeDisturbance(last.disturbance)}` : reason;
  const busy = doubt === 'unconfirmed' && attempts.findLast((attempt) => attempt.disturbance.state === 'disturbed');
  return {
    verdict: 'inconclusive',
    reason: [
      earlierMiss,
      lastResult,
      busy && `in an earlier attempt ${describeDisturbance(busy.disturbance)}`,
      `${MOST_ATTEMPTS} attempts gave no undisturbed answer`,
    ]
      .filter(Boolean)
      .join('; '),
    reasonCode: doubt ?? 'disturbed',
  };
}

function worseMetrics({ doubt, baseline }: Judgement): string[] {
  return doubt === 'unconfirmed'
    ? (baseline?.differences ?? []).filter(({ regression }) => regression).map(({ metric }) => metric)
    : [];
}
