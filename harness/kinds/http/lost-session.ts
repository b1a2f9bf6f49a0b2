import type { History } from '../../core/history/history.js';
import type { ProcessPlan } from '../shared/process/plan.js';

/** A notice for a worker that began to refuse the login's credentials once it had been restarted. */
export function lostSessionNotice({ login }: ProcessPlan, history: History): string[] {
  const refusedMs = Math.min(history.firstRejectedMs(401), history.firstRejectedMs(403));
  const followsExit = history.generations.some(
    ({ exit, lastServedMs }) => lastServedMs !== undefined && (exit?.atMs ?? Infinity) < refusedMs,
  );
  return login.length > 0 && refusedMs < Infinity && followsExit
    ? [
        "the login was refused only after a worker had exited, so its session may have been in that worker's memory. A phase with `start: restarted` logs in again",
      ]
    : [];
}
