import { gotResponse } from '../../core/history/events.js';
import { isServerError } from '../../core/history/status.js';
import { GRPC_HEALTH_CHECK } from '../../core/world/protocol.js';
import type { LoadPlan } from '../load/plan.js';
import { type ProbeResult, probe } from '../supervisor/probe.js';
import type { Replica } from '../supervisor/replica-set.js';

const PROBE_GAP_MS = 50;
const PROBE_TIMEOUT_MS = 15_000;

/** Calls `done` once the replica's current generation has served, or has exited. Many a worker listens before it opens its state. */
export function whenServedOrExited(
  { world, supervisor: { current: generation } }: Replica,
  plan: LoadPlan,
  done: (result: 'served' | 'exited') => void,
): void {
  const { path, shows } = servingProbe(plan);
  let served = false;
  const tryOnce = (): void => {
    if (!generation.isActive) return;
    probe(world, { http: path, headers: plan.worker.ready.headers, timeoutMs: PROBE_TIMEOUT_MS }, (result) => {
      served = shows(result);
      if (served) generation.notifyWaiters();
      else world.clock.after(PROBE_GAP_MS, tryOnce);
    });
  };
  generation.when(() => generation.state !== 'starting', tryOnce);
  generation.when(
    () => served || !generation.running,
    () => done(served ? 'served' : 'exited'),
  );
}

/** The load's own route must give no server error, if it is a plain GET. Of any other route, a response is enough. */
function servingProbe({ load, login, worker }: LoadPlan): { path: string; shows(result: ProbeResult): boolean } {
  const responded = (result: ProbeResult): boolean =>
    result === 'ok' || (result !== 'unsendable' && gotResponse(result));
  if (worker.protocol.name === 'grpc') return { path: GRPC_HEALTH_CHECK, shows: responded };
  const request = load[0]?.routes[0]?.request;
  const isPlain =
    request?.method === 'GET' &&
    !request.stream &&
    !request.path.includes('{') &&
    login.length + Object.keys(request.headers).length === 0;
  return isPlain
    ? {
        path: request.path,
        shows: (result) => responded(result) && !(typeof result === 'number' && isServerError(result)),
      }
    : { path: worker.ready.http ?? '/', shows: responded };
}
