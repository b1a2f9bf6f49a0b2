import { describeDisturbance } from './disturbance.js';
import type { Judgement } from './result.js';
import type { Ruling } from './verdict.js';

const MOST_ATTEMPTS = 3;

/**
 * The verdict over the attempts at one run so far, or `again` if another is due.
 * Only doubt earns another attempt: an undisturbed miss of an exact figure stands at once.
 */
export function ruleOnAttempts(attempts: readonly Judgement[], needCalm: boolean): Ruling | 'again' {
  const last = attempts.at(-1);
  if (!last) return 'again';
  const earlier = attempts.slice(0, -1);
  const { verdict, reason, doubt } = last;

  if (
    doubt === 'unconfirmed' &&
    earlier.some((attempt) => worseMetrics(attempt).some((metric) => worseMetrics(last).includes(metric)))
  ) {
    return { verdict: 'fail', reason: `${reason}, confirmed by a second run`, doubt: undefined };
  }
  // After a miss, a pass counts only if the machine was calm: noise can hide a fault as well as fake one.
  const noisyPass = verdict === 'pass' && last.disturbance.state === 'disturbed' && (needCalm || earlier.length > 0);
  if (doubt === undefined && !noisyPass) return { verdict, reason };
  if (attempts.length < MOST_ATTEMPTS) return 'again';

  const missed = attempts.findLast((attempt) => attempt.doubt === 'disturbed')?.reason;
  const evidence = missed ?? (noisyPass ? describeDisturbance(last.disturbance) : reason);
  return { verdict: 'inconclusive', reason: `${evidence}; ${MOST_ATTEMPTS} attempts gave no undisturbed answer` };
}

function worseMetrics({ doubt, baseline }: Judgement): string[] {
  return doubt === 'unconfirmed'
    ? (baseline?.differences ?? []).filter(({ regression }) => regression).map(({ metric }) => metric)
    : [];
}
