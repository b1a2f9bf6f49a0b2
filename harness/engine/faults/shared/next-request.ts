import { waitAtMost } from '../../../core/world/wait-at-most.js';
import type { RunContext } from '../../load/run-context.js';
import type { Replica } from '../../supervisor/replica-set.js';

/**
 * Calls `done` with the first of these replicas to which a request of `route` is written from now on. Calls it with nothing
 * if the load settles first, or after as long as a worker may take to start.
 */
export function atNextRequest(
  { world: { clock }, tracker, plan }: RunContext,
  route: string,
  replicas: readonly Replica[],
  done: (recipient?: Replica) => void,
): void {
  const earlier = tracker.lastWritten;
  const recipient = (): Replica | undefined => {
    const latest = tracker.lastWritten;
    return latest !== earlier && latest?.route === route
      ? replicas.find(({ number }) => number === latest.replica)
      : undefined;
  };
  const isOver = (): boolean => tracker.isSettled || recipient() !== undefined;
  waitAtMost(clock, plan.worker.ready.timeoutMs, tracker, isOver, () => {
    const replica = recipient();
    // Deferred, since the tracker is in the middle of that request.
    clock.after(0, () => done(replica));
  });
}
