import type { World } from '../../core/world/world.js';
import type { Generation } from './generation.js';
import type { LivenessPolicy, SupervisorPolicy } from './policy.js';
import { probeRepeatedly } from './probe.js';
import { stopGeneration } from './stop.js';
import type { Supervisor } from './supervisor.js';

/**
 * The start-up and the liveness probe. Either stops a generation that keeps failing, and the restart policy does the rest.
 * The kubelet's probes tick at their own pace, so the first is taken to come a whole interval late.
 */
export function watchLiveness(world: World, supervisor: Supervisor, policy: SupervisorPolicy): void {
  const { clock, journal } = world;
  const { startup, liveness, stop } = policy;

  const keepProbing = (purpose: 'startup' | 'liveness', probe: LivenessPolicy, generation: Generation): void => {
    const firstMs = clock.nowMs() + probe.intervalMs;
    probeRepeatedly(world, generation, { ...probe, purpose, firstMs }, (ok, inARow) => {
      if (ok && purpose === 'startup') generation.markStarted();
      else if (!ok && inARow >= probe.failures) stopGeneration(world, generation, stop, 'liveness', () => {});
      else return true;
      return false;
    });
  };

  journal.on('spawned', () => {
    const { current } = supervisor;
    if (startup) keepProbing('startup', startup, current);
    else current.markStarted();
    if (liveness?.begins === 'started')
      current.when(
        () => current.hasStarted,
        () => keepProbing('liveness', liveness, current),
      );
  });
  if (liveness && liveness.begins !== 'started')
    journal.on('ready', () => keepProbing('liveness', liveness, supervisor.current));
}
