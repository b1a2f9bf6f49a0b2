import type { World } from '../world/world.js';
import type { Generation } from './generation.js';
import type { LivenessPolicy, StopPolicy } from './policy.js';
import { probe } from './probe.js';
import { stopGeneration } from './stop.js';
import type { Supervisor } from './supervisor.js';

/** Probes each generation once it is ready, and stops one that keeps failing. The restart policy does the rest. */
export function watchLiveness(world: World, supervisor: Supervisor, policy: LivenessPolicy, stop: StopPolicy): void {
  const { clock, journal } = world;

  const probeAt = (dueMs: number, generation: Generation, failures: number): void => {
    clock.at(dueMs, () => {
      if (!generation.isActive) return;
      probe(world, policy.http, policy.timeoutMs, (result) => {
        if (!generation.isActive) return;
        const atMs = clock.nowMs();
        const nextMs = Math.max(dueMs + policy.intervalMs, atMs);
        if (result === 'ok') return probeAt(nextMs, generation, 0);
        if (result === 'unsendable') return probeAt(nextMs, generation, failures);

        journal.record({ type: 'probe-failed', atMs, generation: generation.number, probe: 'liveness', result });
        if (failures + 1 < policy.failures) probeAt(nextMs, generation, failures + 1);
        else stopGeneration(world, generation, stop, 'liveness', () => {});
      });
    });
  };

  journal.on('ready', ({ atMs }) => {
    const { current } = supervisor;
    probeAt(Math.max(atMs + policy.intervalMs, current.spawnedMs + (policy.initialDelayMs ?? 0)), current, 0);
  });
}
