import type { Judgement } from '../experiment/result.js';
import { describeDifference } from '../judge/baseline/compare.js';
import { describeDisturbance, stretchFits } from '../judge/disturbance.js';
import type { VerdictDecision } from '../judge/overall.js';

export const MOST_ATTEMPTS = 3;

/** What a pass on a busy machine is good for. */
export type OnBusyPass =
  /** It stands. */
  | 'keep'
  /** Its figures will be kept or compared, or its fault came late, so it is tried again. */
  | 'retry'
  /** Its counts are taken once a second attempt has the same. */
  | { readonly sameCounts: (a: Judgement, b: Judgement) => boolean };

/**
 * The verdict over the attempts at one run so far, or `again` if another is due.
 * Only doubt earns another attempt: an undisturbed miss of an exact figure stands at once.
 */
export function verdictOrRetry(attempts: readonly Judgement[], onBusyPass: OnBusyPass): VerdictDecision | 'again' {
  const last = attempts.at(-1);
  if (!last) return 'again';
  const earlier = attempts.slice(0, -1);
  const decision = last.stretch ? ofStretched(last, earlier) : ofOrdinary(last, earlier, onBusyPass);
  // Every field is given, since the decision replaces that of the last attempt.
  if (decision.doubt === undefined) return { reason: undefined, reasonCode: undefined, ...decision, doubt: undefined };
  if (attempts.length < MOST_ATTEMPTS) return 'again';

  // The figures shown are the last attempt's, so a reason from an earlier attempt gives its number.
  const missed = attempts.findLastIndex((attempt) => attempt.doubt !== undefined);
  const earlierMiss = missed >= 0 && missed < earlier.length && `in attempt ${missed + 1}, ${attempts[missed]?.reason}`;
  const busy =
    last.doubt === 'unconfirmed' && attempts.findLast((attempt) => attempt.disturbance.state === 'disturbed');
  return {
    verdict: 'inconclusive',
    reason: [
      earlierMiss,
      decision.reason,
      busy && `in an earlier attempt ${describeDisturbance(busy.disturbance)}`,
      `${MOST_ATTEMPTS} attempts gave no undisturbed answer`,
    ]
      .filter(Boolean)
      .join('; '),
    reasonCode: decision.doubt,
  };
}

const doubted = (reason: string): VerdictDecision => ({ verdict: 'inconclusive', reason, doubt: 'disturbed' });
const confirmed = ({ reason }: Judgement): VerdictDecision => ({
  verdict: 'fail',
  reason: `${reason}, confirmed by a second run`,
  reasonCode: 'regression',
});

function ofOrdinary(last: Judgement, earlier: readonly Judgement[], onBusyPass: OnBusyPass): VerdictDecision {
  const { verdict, reason, reasonCode, doubt, disturbance } = last;
  const unconfirmed = (attempt: Judgement): string[] => (attempt.doubt === 'unconfirmed' ? worseMetrics(attempt) : []);
  if (unconfirmed(last).some((metric) => earlier.flatMap(unconfirmed).includes(metric))) return confirmed(last);

  // After a miss, a pass counts only if it was undisturbed: noise can hide a fault as well as fake one.
  const missedBefore = earlier.some(
    (attempt) => attempt.doubt && (attempt.missed.length > 0 || attempt.unaccepted || worseMetrics(attempt).length > 0),
  );
  const wantsMore =
    typeof onBusyPass === 'object'
      ? !earlier.some((attempt) => attempt.verdict === 'pass' && onBusyPass.sameCounts(attempt, last))
      : onBusyPass === 'retry';
  if (verdict === 'pass' && disturbance.state === 'disturbed' && (missedBefore || wantsMore))
    return doubted(`the last attempt passed, but ${describeDisturbance(disturbance)}`);
  return { verdict, reason, reasonCode, doubt };
}

/**
 * Beside its other durations, a process starts too slowly in a busy run and too fast in a stretched one. So a figure that
 * varies with the machine counts as worse only if it is worse in both.
 */
function ofStretched(last: Judgement, earlier: readonly Judgement[]): VerdictDecision {
  const { verdict, reason, reasonCode, doubt, baseline, stretch = 1, disturbance } = last;
  if (verdict !== 'pass' && doubt !== 'unconfirmed') return { verdict, reason, reasonCode, doubt };
  const worseBefore = earlier.flatMap((attempt) => (attempt.stretch ? [] : worseMetrics(attempt)));
  if (worseMetrics(last).some((metric) => worseBefore.includes(metric))) return confirmed(last);

  const stillWorse =
    baseline?.differences.filter(({ metric, direction }) => direction === 'worse' && worseBefore.includes(metric)) ??
    [];
  if (stillWorse.length > 0)
    return doubted(
      `stretched ${stretch} times and scaled back, ${stillWorse.map(describeDifference).join(', ')} is still worse, but such figures cannot fail a run`,
    );
  // Passing needs less than failing does, since a count that is exact holds on a slower machine too.
  return stretchFits(disturbance, 2 * stretch)
    ? { verdict: 'pass' }
    : doubted(`the last attempt passed, but ${describeDisturbance(disturbance)}`);
}

const worseMetrics = ({ baseline }: Judgement): string[] =>
  (baseline?.differences ?? []).filter(({ regression }) => regression).map(({ metric }) => metric);
