/** The second step of judging: the attempts at one run give a decision, or call for another attempt. */

import { dequal } from 'dequal';
import {
  type Attempt,
  type Decision,
  decideAlone,
  fails,
  inconclusive,
  inDoubt,
  PASS,
  wasDisturbed,
} from './attempt.js';
import { stretchFits } from './disturbance.js';
import { type Objection, ofType } from './objection.js';
import type { Policy } from './policy.js';
import { nextStretch } from './stretch.js';

const MOST_ATTEMPTS = 3;

export interface FinalOrRetry extends Decision {
  /** Another attempt is due. The decision is then that of the last attempt alone. */
  readonly retry?: { readonly stretch: number | undefined };
}

/** Only doubt earns another attempt: an undisturbed miss of an exact metric stands at once. */
export function decide(earlier: readonly Attempt[], last: Attempt, policy: Policy): FinalOrRetry {
  const alone = decideAlone(last);
  if (policy.once) return alone;
  const attempts = [...earlier, last];
  const decision = last.stretch ? ofStretched(alone, last, earlier) : ofOrdinary(alone, last, earlier, policy);
  if (decision.doubt === undefined) return decision;
  if (attempts.length < MOST_ATTEMPTS)
    return { ...alone, retry: { stretch: nextStretch(attempts, attempts.length === MOST_ATTEMPTS - 1) } };

  // The metrics shown are the last attempt's, so a reason from an earlier attempt gives its number.
  const decisions = attempts.map(decideAlone);
  const doubted = alone.doubt ? -1 : decisions.findLastIndex(({ doubt }) => doubt);
  const ofEarlier = decisions[doubted];
  const busy = alone.doubt === 'unconfirmed' ? attempts.findLast(wasDisturbed) : undefined;
  return inconclusive(decision.doubt, [
    ...(ofEarlier ? [{ type: 'earlier-attempt' as const, number: doubted + 1, because: ofEarlier.because }] : []),
    ...decision.because,
    ...(busy ? [{ type: 'busy-earlier' as const, disturbance: busy.disturbance }] : []),
    { type: 'out-of-attempts', attempts: MOST_ATTEMPTS },
  ]);
}

function ofOrdinary(alone: Decision, last: Attempt, earlier: readonly Attempt[], policy: Policy): Decision {
  const unconfirmed = (attempt: Attempt): string[] =>
    decideAlone(attempt).doubt === 'unconfirmed' ? regressed(attempt) : [];
  if (unconfirmed(last).some((metric) => earlier.flatMap(unconfirmed).includes(metric)))
    return confirmed(alone.because);
  if (alone.verdict !== 'pass' || !wasDisturbed(last)) return alone;

  // After a miss, a pass counts only if it was undisturbed: noise can hide a fault as well as fake one.
  const missedBefore = earlier.some(({ objections }) => ofType(objections, 'miss', 'regression', 'error').length > 0);
  const repeatsCounts = (attempt: Attempt): boolean =>
    decideAlone(attempt).verdict === 'pass' && dequal(attempt.counts, last.counts);
  const needsAnother = policy.keepsMetrics
    ? !(last.counts && earlier.some(repeatsCounts))
    : // A stretched attempt shows whether the late signal spared any request.
      ofType(last.objections, 'late-fault').length > 0 && nextStretch([...earlier, last], false) !== undefined;
  return missedBefore || needsAnother ? passedWhenBusy(last) : alone;
}

/**
 * Beside its other durations, a process starts too slowly in a busy run and too fast in a stretched one. So a metric that
 * varies with the machine counts as worse only if it is worse in both.
 */
function ofStretched(alone: Decision, last: Attempt, earlier: readonly Attempt[]): Decision {
  if (alone.verdict !== 'pass' && alone.doubt !== 'unconfirmed') return alone;
  const { stretch = 1, worse, disturbance } = last;
  const worseBefore = earlier.flatMap((attempt) => (attempt.stretch ? [] : regressed(attempt)));
  if (regressed(last).some((metric) => worseBefore.includes(metric))) return confirmed(alone.because);

  const differences = worse.filter(({ metric }) => worseBefore.includes(metric));
  if (differences.length > 0) return inDoubt('disturbed', [{ type: 'worse-when-stretched', stretch, differences }]);
  // A pass tolerates twice the slowdown, since an exact count holds on a slower machine too.
  return stretchFits(disturbance, 2 * stretch) ? PASS : passedWhenBusy(last);
}

const regressed = ({ objections }: Attempt): string[] =>
  ofType(objections, 'regression').map(({ difference }) => difference.metric);
const confirmed = (because: readonly Objection[]): Decision => fails('regression', [...because, { type: 'confirmed' }]);
const passedWhenBusy = ({ disturbance }: Attempt): Decision =>
  inDoubt('disturbed', [{ type: 'passed-when-busy', disturbance }]);
