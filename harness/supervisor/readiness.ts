import type { WorkerPlan } from '../world/spec.js';
import type { World } from '../world/world.js';
import type { Generation } from './generation.js';
import { probe } from './probe.js';
import type { Supervisor } from './supervisor.js';

const PROBE_GAP_MS = 20;
const PROBE_TIMEOUT_MS = 5000;

/**
 * Records `ready` for each generation once it listens, has logged the awaited text and passes the HTTP probe.
 * The world reports `listening` only for the generation's own socket, so nobody else can answer for it.
 */
export function watchReadiness(
  world: World,
  supervisor: Supervisor,
  { listens, ready: { http, log } }: WorkerPlan,
): void {
  const { clock, journal } = world;
  let listening = 0;
  let logged = 0;

  const declareReady = (generation: Generation): void => {
    if (generation.state === 'starting')
      journal.record({ type: 'ready', atMs: clock.nowMs(), generation: generation.number });
  };

  const probeUntilReady = (generation: Generation, path: string, previous?: unknown): void => {
    if (!generation.isActive) return;
    probe(world, path, PROBE_TIMEOUT_MS, (result) => {
      if (result === 'ok') return declareReady(generation);
      const atMs = clock.nowMs();
      if (result !== previous && result !== 'unsendable')
        journal.record({ type: 'probe-failed', atMs, generation: generation.number, probe: 'ready', result });
      clock.after(PROBE_GAP_MS, () => probeUntilReady(generation, path, result));
    });
  };

  const check = (): void => {
    const { current } = supervisor;
    if (listening !== current.number || (log !== undefined && logged !== current.number)) return;
    if (http === undefined) declareReady(current);
    else probeUntilReady(current, http);
  };

  journal.on(listens ? 'listening' : 'spawned', ({ generation }) => {
    if (generation <= listening) return;
    listening = generation;
    check();
  });
  if (log === undefined) return;
  journal.on('logged', ({ generation, line }) => {
    if (generation <= logged || !line.includes(log)) return;
    logged = generation;
    check();
  });
}
