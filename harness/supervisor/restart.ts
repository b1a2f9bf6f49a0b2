import type { RestartPolicy } from '../experiment/experiment.js';
import type { Decision } from '../history/events.js';

export interface Exit {
  readonly atMs: number;
  readonly uptimeMs: number;
  readonly failed: boolean;
}

/** The restart policy: given each exit in turn, it says what to do. It has no clock of its own. */
export function restartDecider(policy: RestartPolicy): (exit: Exit) => Decision {
  const { when, limit, windowMs = Infinity, resetAfterMs = Infinity } = policy;
  let step = 0;
  let restartsAtMs: number[] = [];

  return ({ atMs, uptimeMs, failed }) => {
    if (when === 'never' || (when === 'failure' && !failed)) return { decision: 'stay-down' };
    if (limit !== undefined) {
      restartsAtMs = restartsAtMs.filter((restartMs) => atMs - restartMs < windowMs);
      if (restartsAtMs.length >= limit) return { decision: 'give-up' };
      restartsAtMs.push(atMs);
    }
    if (uptimeMs >= resetAfterMs) step = 0;
    return { decision: 'restart', delayMs: delayAtStep(policy.delay, step++) };
  };
}

function delayAtStep(delay: RestartPolicy['delay'], step: number): number {
  if ('ladderMs' in delay) return delay.ladderMs[Math.min(step, delay.ladderMs.length - 1)] ?? 0;
  return Math.min(Math.round(delay.initialMs * delay.factor ** step), delay.maxMs);
}
