/**
 * A missing write is either lost, or not listed by the audit. To tell which, the audit sends one more write on its route,
 * which no fault follows, and looks for that.
 */

import { max, sum } from 'd3-array';
import type { ControlWrite } from '../../core/history/events.js';
import { tryFlow } from '../load/flows/try-flow.js';
import { type Phase, phaseOf } from '../load/plan.js';
import type { Route } from '../load/route.js';
import type { RunContext } from '../load/run-context.js';
import { tryRequest } from '../load/try-request.js';
import type { Replica } from '../supervisor/replica-set.js';
import { removerOf, stepsAround } from './flow-steps.js';
import type { Reading } from './reading.js';
import { recordOf, type SoughtWrites } from './sought-writes.js';
import type { WithWorker } from './with-worker.js';

export interface Auditor {
  readonly context: RunContext;
  readonly withWorker: WithWorker;
  readonly sought: SoughtWrites;
  /** How long a write may take to land. */
  readonly landsWithinMs: number;
  read(done: (reading: Reading) => void): void;
  /** Comes between the writes and the search for them. */
  afterWrites?(replica: Replica, done: () => void): void;
}

interface Sent {
  readonly route: Route;
  readonly write: number;
}

/** Gives no result for a route whose write was not answered, and none at all if a reading fails. */
export function tryControlWrites(
  { context, withWorker, sought, landsWithinMs, read, afterWrites = (_, then) => then() }: Auditor,
  routes: readonly Route[],
  before: Reading,
  done: (controls: ControlWrite[]) => void,
): void {
  const { world, plan, session } = context;
  sought.foundBeforeControls = before.times;
  const sent: Sent[] = [];
  const results = new Map<Route, ControlWrite['result']>();
  const finish = (): void => done([...results].map(([{ name }, result]) => ({ route: name, result })));
  const unlisted = (): Route[] => [...results].flatMap(([route, result]) => (result === 'unlisted' ? route : []));
  // No request of the load has had such a number.
  let n = max(plan.load, ({ requests }) => requests) ?? 0;

  const sendRequest = (replica: Replica, route: Route, { timeoutMs }: Phase, then: () => void): void => {
    const { request, write = 0 } = session.filler(route)(++n);
    tryRequest(replica, route, request, timeoutMs, undefined, (result) => {
      if (result === 'ok') {
        sought.routes[write] = route;
        sent.push({ route, write });
      }
      then();
    });
  };
  /** The whole flow, since a later step may remove the record. Gives the route's record, if the server names it. */
  const sendFlow = (replica: Replica, route: Route, phase: Phase, then: (record?: string) => void): void =>
    tryFlow(context, replica, phase, (writes) => {
      sent.push(...writes.map(({ route, write }) => ({ route, write })));
      const own = sought.ofFlows.get(writes.find((each) => each.route === route)?.write ?? 0);
      then(own?.serverId && recordOf(own));
    });

  const send = (replica: Replica, [route, ...rest]: readonly Route[], then: () => void): void => {
    const phase = route && phaseOf(plan.load, route);
    const next = (): void => send(replica, rest, then);
    if (!route || !phase) then();
    else if (!route.step) sendRequest(replica, route, phase, next);
    else
      sendFlow(replica, route, phase, (first) => {
        if (first === undefined || sought.reused.size === 0) return next();
        // An id that was given twice shows a loss only if the server does not always do that.
        sendFlow(replica, route, phase, (second) => {
          if (second === first) results.set(route, 'same-id');
          next();
        });
      });
  };

  const look = (ifUnlisted: () => void): void =>
    read(({ times, failure }) => {
      if (failure !== undefined) return done([]);
      // A listing of the newest records drops one for each that is added.
      const dropped = sum(before.times, (count, write) => Number(Boolean(count) && !times[write]));
      const ifListed = dropped > 0 && dropped <= sent.length ? 'displaces' : 'listed';
      for (const { route } of sent.filter((each) => results.get(each.route) !== 'same-id'))
        results.set(route, sent.some((each) => each.route === route && times[each.write]) ? ifListed : 'unlisted');
      return unlisted().length > 0 ? ifUnlisted() : finish();
    });

  const round = (of: readonly Route[], ifUnlisted: (replica: Replica) => void): void =>
    withWorker(finish, (replica) => {
      const lookLater = (): void => void world.clock.after(landsWithinMs, () => look(() => ifUnlisted(replica)));
      // A removal may land late too.
      const mayBeRemoved = of.some((route) => removerOf(route, stepsAround(plan.load, route)));
      send(replica, of, () => afterWrites(replica, mayBeRemoved ? lookLater : () => look(lookLater)));
    });

  // A worker may store only as it stops, or may have stored nothing since the fault. A new one gets a second write.
  round(routes, ({ supervisor }) => supervisor.replace(plan.supervisor.stop, () => round(unlisted(), finish)));
}
