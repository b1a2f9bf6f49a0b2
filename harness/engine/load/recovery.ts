import { recordNow } from '../../core/world/record-now.js';
import { isServing, type Replica } from '../supervisor/replica-set.js';
import { backSinceMs, tryNewWorker } from './new-worker.js';
import { onSettled } from './on-settled.js';
import { phaseOf } from './plan.js';
import { isWrite, type Route } from './route.js';
import type { RunContext } from './run-context.js';
import type { TryResult } from './try-request.js';
import { tryRoute } from './try-route.js';

const PROBE_GAP_MS = 250;

/** No request that this sends is counted. */
export interface RecoveryWatch {
  /** After the load: sends the request of a route that still fails, until it is answered or the service's `recovery` is over. */
  await(done: () => void): void;
  /** At the very end: if that request was never answered, sends it to a new worker. */
  compare(done: () => void): void;
}

/**
 * Tells a worker that is slow to reconnect from one that never does, however soon the load ends. Only a route that has been
 * answered is tried, unless a service `isLate`, and so no route had the chance.
 */
export function watchRecovery(context: RunContext, isLate: boolean): RecoveryWatch {
  const { world, plan, services, replicaSet } = context;
  const { clock } = world;
  const answeredOnce = new Set<Route>();
  /** The routes whose latest request failed, each with that request's replica. */
  const failing = new Map<Route, number>();
  let unrecovered: { route: Route; replica: Replica; result: TryResult } | undefined;

  onSettled(context, ({ type, replica = 1 }, _, route) => {
    if (route.request.stream) return;
    if (type === 'answered') {
      answeredOnce.add(route);
      failing.delete(route);
    } else if (services.faultsFired > 0) failing.set(route, replica);
  });

  const send = (route: Route, replica: Replica, done: (result: TryResult) => void): void =>
    tryRoute(context, replica, route, phaseOf(plan.load, route)?.timeoutMs ?? 0, done);

  const probe = (route: Route, replica: Replica | undefined, done: () => void): void => {
    if (!replica || !isServing(replica)) {
      done();
      return;
    }
    const sentMs = clock.nowMs();
    send(route, replica, (result) => {
      if (result === 'unsendable') return done();
      recordNow(world, 'recovery-probed', { route: route.name, sentMs, result });
      if (result === 'ok') return done();
      if (sentMs < backSinceMs(context, replica) + services.recoveryMs)
        return clock.after(PROBE_GAP_MS, () => probe(route, replica, done));
      unrecovered = { route, replica, result };
      return done();
    });
  };

  return {
    await: (done) =>
      services.when(
        () => services.settled,
        () => {
          const mayWork = (route: Route): boolean =>
            isLate || [...answeredOnce].some((each) => isSameRequest(each, route));
          // A read is preferred, since a write that succeeds leaves a row that no count has.
          const [first] = [...failing]
            .filter(([route]) => mayWork(route))
            .sort(([a], [b]) => Number(isWrite(a)) - Number(isWrite(b)));
          if (first && services.allServing) probe(first[0], replicaSet.all[first[1] - 1], done);
          else done();
        },
      ),
    compare(done) {
      if (!unrecovered) return done();
      const { route, replica, result: ofOld } = unrecovered;
      const tryWork = (giveUpMs: number, tried: (failsAlike: boolean) => void): void =>
        send(route, replica, (result) => {
          if (result !== ofOld || clock.nowMs() >= giveUpMs) tried(result === ofOld);
          else clock.after(PROBE_GAP_MS, () => tryWork(giveUpMs, tried));
        });
      return tryNewWorker(context, replica, 'requests', tryWork, done);
    },
  };
}

const isSameRequest = (a: Route, b: Route): boolean =>
  a.request.method === b.request.method && a.request.path === b.request.path;
