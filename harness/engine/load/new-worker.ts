import type { EventOf } from '../../core/history/events.js';
import { recordNow } from '../../core/world/record-now.js';
import { waitAtMost } from '../../core/world/wait-at-most.js';
import { isServing, type Replica } from '../supervisor/replica-set.js';
import type { RunContext } from './run-context.js';

/** A new worker has nothing to recover from, but may poll for its work. */
const LONGEST_TRY_MS = 5000;

/**
 * Work that still fails after an outage has two possible causes: the worker has not reconnected, or the service has lost
 * something. A new worker tells which. `tryWork` gives it the work that the old one failed at, until `giveUpMs`.
 */
export function tryNewWorker(
  { world, plan, services }: RunContext,
  replica: Replica,
  failing: EventOf<'new-worker-began'>['failing'],
  tryWork: (giveUpMs: number, tried: (failsAlike: boolean) => void) => void,
  done: (failsAlike: boolean) => void,
): void {
  const { clock } = world;
  const tried = (failsAlike: boolean): void => {
    recordNow(world, 'new-worker-tried', { failsAlike });
    done(failsAlike);
  };
  recordNow(world, 'new-worker-began', { failing });
  replica.supervisor.replace(plan.supervisor.stop, (successor) => {
    if (!successor) return tried(true);
    const hasStarted = (): boolean => successor.state !== 'starting';
    return waitAtMost(clock, plan.worker.ready.timeoutMs, successor, hasStarted, () => {
      if (isServing(replica)) tryWork(clock.nowMs() + Math.min(services.recoveryMs, LONGEST_TRY_MS), tried);
      else tried(true);
    });
  });
}

/** When the time to recover began: the services were back, and the replica's worker was ready. */
export const backSinceMs = ({ services }: Pick<RunContext, 'services'>, { supervisor }: Replica): number =>
  Math.max(services.lastChangeMs, supervisor.current.readySinceMs ?? 0);
