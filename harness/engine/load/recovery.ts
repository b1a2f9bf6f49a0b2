import { OUTCOMES } from '../../core/history/request-table.js';
import { isAccepted } from '../../core/history/status.js';
import { sendWithTimeout } from '../../core/world/send-with-timeout.js';
import type { Replica } from '../supervisor/replica-set.js';
import { isServing } from '../supervisor/replica-set.js';
import type { Route } from './route.js';
import { isWrite } from './route.js';
import type { RunContext } from './run-context.js';

const PROBE_GAP_MS = 250;

/**
 * Tells a worker that is slow to reconnect from one that never does, however soon the load ends. Returns a function to call
 * after the load: if a route has failed ever since a service's fault, its request is sent again until it is answered or the
 * service's `recovery` is over. These requests are not counted.
 */
export function watchRecovery(context: RunContext): (done: () => void) => void {
  const { world, plan, services, session, replicaSet } = context;
  const { journal, clock } = world;
  const faulted = new Set<string>();
  const open: Record<number, Route | undefined> = Object.create(null);
  const answeredOnce = new Set<Route>();
  /** The routes whose latest request failed, each with that request's replica. */
  const failing = new Map<Route, number>();
  let backMs = 0;

  journal.on('fault-fired', ({ service }) => service !== undefined && faulted.add(service));
  journal.on('service', ({ event, atMs }) => {
    if (event.type === 'ready' || event.type === 'signalled') backMs = atMs;
  });
  journal.on('sent', ({ id, phase, route }) => {
    open[id] = plan.load[phase]?.routes.find(({ name }) => name === route);
  });
  for (const type of OUTCOMES)
    journal.on(type, ({ id, replica = 1 }) => {
      const route = open[id];
      delete open[id];
      if (!route || route.request.stream) return;
      if (type === 'answered') answeredOnce.add(route);
      if (type === 'answered') failing.delete(route);
      else if (faulted.size > 0) failing.set(route, replica);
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
    const { method, path, headers, body } = session.filler(route)(0).request;
    sendWithTimeout(replica.world, { method, path, headers, body, connections: 'fresh' }, timeoutMs, {
      ended(end) {
        if ('unsendable' in end) return done();
        const result = 'cause' in end ? end.cause : isAccepted(route, end.status) ? 'ok' : end.status;
        journal.record({ type: 'recovery-probed', atMs: clock.nowMs(), route: route.name, sentMs, result });
        if (result === 'ok' || sentMs >= backMs + recoveryMs) done();
        else clock.after(PROBE_GAP_MS, () => probe(route, replica, done));
      },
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
