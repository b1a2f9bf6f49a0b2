import { gotResponse } from '../../core/history/events.js';
import { isServerError } from '../../core/history/status.js';
import { GRPC_HEALTH_CHECK } from '../../core/world/protocol.js';
import type { LoadPlan } from '../load/plan.js';
import { tryRequest } from '../load/try-request.js';
import { probe } from '../supervisor/probe.js';
import type { Replica } from '../supervisor/replica-set.js';

const GAP_MS = 50;
const TIMEOUT_MS = 15_000;

/** Calls `done` once the replica's current generation has served, or has exited. Many a worker listens before it opens its state. */
export function whenServedOrExited(
  replica: Replica,
  plan: LoadPlan,
  done: (result: 'served' | 'exited') => void,
): void {
  const generation = replica.supervisor.current;
  let served = false;
  const tryOnce = (): void => {
    if (!generation.isActive) return;
    askWhetherServing(replica, plan, (serves) => {
      served = serves;
      if (served) generation.notifyWaiters();
      else replica.world.clock.after(GAP_MS, tryOnce);
    });
  };
  generation.when(() => generation.state !== 'starting', tryOnce);
  generation.when(
    () => served || !generation.running,
    () => done(served ? 'served' : 'exited'),
  );
}

/** The load's own route must give no server error, if it is a plain GET. Of any other route, a response is enough. */
function askWhetherServing(replica: Replica, { load, login, worker }: LoadPlan, done: (serves: boolean) => void): void {
  const route = load[0]?.routes[0];
  const isPlain =
    route?.request.method === 'GET' &&
    !route.request.stream &&
    !route.request.path.includes('{') &&
    login.length + Object.keys(route.request.headers).length === 0;
  const http = worker.protocol.name === 'grpc' ? GRPC_HEALTH_CHECK : (worker.ready.http ?? '/');
  if (isPlain)
    tryRequest(replica, route, route.request, TIMEOUT_MS, undefined, (result) =>
      done(result === 'ok' || (typeof result === 'number' && !isServerError(result))),
    );
  else
    probe(replica.world, { http, headers: worker.ready.headers, timeoutMs: TIMEOUT_MS }, (result) =>
      done(result === 'ok' || (result !== 'unsendable' && gotResponse(result))),
    );
}
