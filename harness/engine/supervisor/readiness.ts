import { recordNow } from '../../core/world/record-now.js';
import type { WorkerPlan } from '../../core/world/spec.js';
import type { World } from '../../core/world/world.js';
import type { Generation } from './generation.js';
import type { ReadinessPolicy } from './policy.js';
import { type ProbeResult, probe, probeRepeatedly } from './probe.js';
import type { Supervisor } from './supervisor.js';

const PROBE_GAP_MS = 20;
const PROBE_TIMEOUT_MS = 5000;

/**
 * Records `ready` for each generation once it has started, listens, has logged the awaited text and passes the HTTP probe.
 * With a policy, the probe keeps to its schedule and goes on, and `unready` and `ready-again` are recorded too.
 */
export function watchReadiness(
  world: World,
  supervisor: Supervisor,
  { listens, ready: { http, headers, log } }: WorkerPlan,
  policy: ReadinessPolicy | undefined,
): void {
  const { clock, journal } = world;
  let logged = 0;
  const record = (type: 'ready' | 'ready-again' | 'unready', { number }: Generation): void =>
    recordNow(world, type, { generation: number });
  const hasLogged = ({ number }: Generation): boolean => log === undefined || logged === number;

  const declareReady = (generation: Generation): void => {
    if (generation.state === 'starting') record('ready', generation);
  };

  const probeUntilReady = (generation: Generation, path: string, previous?: ProbeResult): void => {
    if (!generation.isActive) return;
    probe(world, { http: path, headers, timeoutMs: PROBE_TIMEOUT_MS }, (result) => {
      if (result === 'ok') return declareReady(generation);
      if (result !== previous && result !== 'unsendable')
        recordNow(world, 'probe-failed', { generation: generation.number, probe: 'ready', result });
      clock.after(PROBE_GAP_MS, () => probeUntilReady(generation, path, result));
    });
  };

  const keepProbing = (generation: Generation, path: string, timing: ReadinessPolicy): void => {
    const schedule = { ...timing, http: path, headers, purpose: 'ready' as const, firstMs: clock.nowMs() };
    probeRepeatedly(world, generation, schedule, (ok, inARow) => {
      const isReady = generation.readySinceMs !== undefined;
      if (isReady && !ok && inARow >= timing.failures) record('unready', generation);
      else if (!isReady && ok && inARow >= timing.successes && hasLogged(generation))
        record(generation.state === 'starting' ? 'ready' : 'ready-again', generation);
      return true;
    });
  };

  journal.on('spawned', () => {
    const { current } = supervisor;
    if (policy && http !== undefined)
      current.when(
        () => current.hasStarted,
        () => keepProbing(current, http, policy),
      );
    else
      current.when(
        () => current.hasStarted && (current.hasListened || !listens) && hasLogged(current),
        () => (http === undefined ? declareReady(current) : probeUntilReady(current, http)),
      );
  });
  journal.on('listening', () => supervisor.current.notifyWaiters());
  if (log === undefined) return;
  journal.on('logged', ({ generation, line }) => {
    if (generation <= logged || !line.includes(log)) return;
    logged = generation;
    supervisor.current.notifyWaiters();
  });
}
