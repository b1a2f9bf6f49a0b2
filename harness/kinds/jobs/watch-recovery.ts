import type { World } from '../../core/world/world.js';
import { backSinceMs, tryNewWorker } from '../../engine/load/new-worker.js';
import type { RunContext } from '../../engine/load/run-context.js';
import { isServing } from '../../engine/supervisor/replica-set.js';
import { ItemTracker } from './item-tracker.js';
import type { JobsPlan } from './plan.js';

const POLL_MS = 50;

/**
 * Returns a function to call at the very end. If items were never started, and the worker has taken none for a service's
 * `recovery`, a new worker shows whether the service still has them.
 */
export function watchRecovery(
  { journal, clock }: World,
  plan: JobsPlan,
): (context: RunContext, done: () => void) => void {
  if (plan.serviceFaults.count === 0) return (_, done) => done();
  const tracker = new ItemTracker(plan.items);
  let lastStartMs = 0;
  journal.on('effect', (line) => {
    tracker.add(line);
    if (line.verb === 'start') lastStartMs = line.atMs;
  });

  return (context, done) => {
    const { services, replicaSet } = context;
    const replica = replicaSet.live.find(isServing);
    const waiting = [...tracker.items.values()].filter(({ lines }) => lines.length === 0);
    const idleMs = replica ? clock.nowMs() - Math.max(lastStartMs, backSinceMs(context, replica)) : 0;
    if (
      !replica ||
      waiting.length === 0 ||
      services.faultsFired === 0 ||
      !services.allServing ||
      idleMs < services.recoveryMs
    )
      return done();
    const awaitStart = (giveUpMs: number, tried: (failsAlike: boolean) => void): void => {
      const tookOne = waiting.some(({ lines }) => lines.length > 0);
      if (tookOne || clock.nowMs() >= giveUpMs) tried(!tookOne);
      else clock.after(POLL_MS, () => awaitStart(giveUpMs, tried));
    };
    return tryNewWorker(context, replica, 'items', awaitStart, done);
  };
}
