/** Load that sends one request at a time, so that everything the worker does belongs to one of them. */

import { isServing } from '../supervisor/replica-set.js';
import { logIn } from './login/log-in.js';
import type { Phase } from './plan.js';
import type { RunContext } from './run-context.js';

const POLL_MS = 10;
/** A worker that has needed more starts than this is not waited for. */
const MOST_STARTS = 2;

/** Calls `send` each time that nothing has been open for an interval, no fault is under way, and the worker is back. */
export function sendInSequence(
  context: RunContext,
  { requests, intervalMs }: Phase,
  startMs: number,
  send: (plannedMs: number, ordinal: number) => void,
  done: (endMs: number) => void,
): void {
  const { world, tracker, faults, replicaSet } = context;
  const { clock } = world;
  let loggedInTo = replicaSet.newestGeneration;

  const afterFaults = (action: () => void): void => {
    if (faults.underWay > 0) clock.after(POLL_MS, () => afterFaults(action));
    else whenBack(context, () => (faults.underWay > 0 ? afterFaults(action) : action()));
  };
  // A session that was kept in memory has gone with its worker.
  const loggedIn = (action: () => void): void => {
    const replica = loggedInTo < replicaSet.newestGeneration ? replicaSet.live.find(isServing) : undefined;
    loggedInTo = replicaSet.newestGeneration;
    if (replica) logIn(context, replica, action, action);
    else action();
  };
  const next = (ordinal: number): void => {
    if (ordinal > requests) {
      done(clock.nowMs());
      return;
    }
    send(clock.nowMs(), ordinal);
    tracker.when(
      () => tracker.open === 0,
      () => clock.after(intervalMs, () => afterFaults(() => loggedIn(() => next(ordinal + 1)))),
    );
  };
  clock.atEndOfInstant(startMs, () => next(1));
}

/** Waits until every worker and service is ready, or is not going to be. */
export function whenBack(context: RunContext, action: () => void): void {
  const { world, plan, replicaSet, services } = context;
  const [untilMs, mostStarts] = [
    world.clock.nowMs() + plan.worker.ready.timeoutMs,
    replicaSet.newestGeneration + MOST_STARTS,
  ];
  const isBack = (): boolean =>
    services.settled && replicaSet.live.every((replica) => isServing(replica) || replica.supervisor.down);
  const look = (): void => {
    if (isBack() || world.clock.nowMs() >= untilMs || replicaSet.newestGeneration > mostStarts) action();
    else world.clock.after(POLL_MS, look);
  };
  // A request ends before the exit that ended it is seen.
  world.processes.whenIdle(replicaSet.newestGeneration, look);
}
