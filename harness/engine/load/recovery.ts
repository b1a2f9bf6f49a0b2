import { recordNow } from '../../core/world/record-now.js';
import { isServing, type Replica } from '../supervisor/replica-set.js';
import { onSettled } from './on-settled.js';
import { isWrite, type Route } from './route.js';
import type { RunContext } from './run-context.js';
import { tryRoute } from './try-route.js';

const PROBE_GAP_MS = 250;

/**
 * Tells a worker that is slow to reconnect from one that never does, however soon the load ends. Returns a function to call
 * after the load: if a route has failed ever since a service's fault, its request is sent again until it is answered or the
 * service's `recovery` is over. These requests are not counted.
 */
export function watchRecovery(context: RunContext): (done: () => void) => void {
  const { world, plan, services, replicaSet } = context;
  const { journal, clock } = world;
  const faulted = new Set<string>();
  const answeredOnce = new Set<Route>();
  /** The routes whose latest request failed, each with that request's replica. */
  const failing = new Map<Route, number>();
  let backMs = 0;

  journal.on('fault-fired', ({ service }) => service !== undefined && faulted.add(service));
  journal.on('service', ({ event, atMs }) => {
    if (event.type === 'ready' || event.type === 'signalled') backMs = atMs;
  });
  onSettled(context, ({ type, replica = 1 }, _, route) => {
    if (route.request.stream) return;
    if (type === 'answered') {
      answeredOnce.add(route);
      failing.delete(route);
    } else if (faulted.size > 0) failing.set(route, replica);
  });

  const probe = (route: Route, replica: Replica | undefined, done: () => void): void => {
    if (!replica || !isServing(replica)) {
      done();
      return;
    }
    const recoveryMs = Math.max(
      ...plan.services.map((service) => (faulted.has(service.name) ? service.recoveryMs : 0)),
    );
    const timeoutMs = plan.load.find(({ routes }) => routes.includes(route))?.timeoutMs ?? 0;
    const sentMs = clock.nowMs();
    tryRoute(context, replica, route, timeoutMs, (result) => {
      if (result === 'unsendable') return done();
      recordNow(world, 'recovery-probed', { route: route.name, sentMs, result });
      if (result === 'ok' || sentMs >= backMs + recoveryMs) done();
      else clock.after(PROBE_GAP_MS, () => probe(route, replica, done));
    });
  };

  return (done) =>
    services.when(
      () => services.settled,
      () => {
        const workedBefore = (route: Route): boolean => [...answeredOnce].some((each) => isSameRequest(each, route));
        // A read is preferred, since a write that succeeds leaves a row that no count has.
        const [first] = [...failing]
          .filter(([route]) => workedBefore(route))
          .sort(([a], [b]) => Number(isWrite(a)) - Number(isWrite(b)));
        if (first && services.allServing) probe(first[0], replicaSet.all[first[1] - 1], done);
        else done();
      },
    );
}

const isSameRequest = (a: Route, b: Route): boolean =>
  a.request.method === b.request.method && a.request.path === b.request.path;
