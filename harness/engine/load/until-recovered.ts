import { LIMITS } from '../../core/config/limits.js';
import { isRestarting } from '../supervisor/replica-set.js';
import { backSinceMs } from './new-worker.js';
import { onSettled } from './on-settled.js';
import type { RunContext } from './run-context.js';

/** A route has recovered once this many of its requests in a row are answered. A pool may hold several dead connections. */
export const ANSWERS_TO_RECOVER = 10;
/** So that a worker which goes on failing only some requests is seen to. */
const PAST_RECOVERY_MS = 1000;

/**
 * Returns a function that says whether a phase with `until: recovered` goes on at a planned time: while a fault on a service
 * is to come or under way, or a worker is starting, and then until every route has recovered or has had its time to.
 * No wait for a fault or a worker is longer than a worker may take to start, beyond the time that the experiment sets.
 */
export function whileRecovering(context: RunContext): (plannedMs: number, sent: number) => boolean {
  const { world, plan, services, replicaSet, faults } = context;
  const readyMs = plan.worker.ready.timeoutMs;
  /** By route: the answers in a row to requests that were sent since the last outage. */
  const answers = new Map<string | undefined, number>();
  let [beganMs, troubledMs] = [0, 0];
  world.journal.on('phase-began', ({ atMs }) => {
    beganMs = atMs;
  });
  onSettled(context, ({ type }, { route, atMs }) =>
    answers.set(route, type === 'answered' && atMs > troubledMs ? (answers.get(route) ?? 0) + 1 : 0),
  );

  return (plannedMs, sent) => {
    if (sent >= LIMITS.requests) return false;
    if (faults.underWay > 0 || !services.settled) {
      troubledMs = plannedMs;
      answers.clear();
      return true;
    }
    if (services.faultsFired < plan.serviceFaults.count)
      return plannedMs < beganMs + plan.serviceFaults.longestWaitMs + readyMs;
    const overMs = Math.max(troubledMs, services.lastChangeMs);
    if (replicaSet.live.some(isRestarting) && plannedMs <= overMs + readyMs) return true;
    const backMs = Math.max(overMs, ...replicaSet.live.map((replica) => backSinceMs(context, replica)));
    const hasRecovered = answers.size > 0 && [...answers.values()].every((count) => count >= ANSWERS_TO_RECOVER);
    return !hasRecovered && plannedMs < Math.min(backMs, overMs + readyMs) + services.recoveryMs + PAST_RECOVERY_MS;
  };
}
