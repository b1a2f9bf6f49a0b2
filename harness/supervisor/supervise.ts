import type { Plan } from '../experiment/experiment.js';
import type { World } from '../world/world.js';
import { watchLiveness } from './liveness.js';
import { watchMemory } from './memory.js';
import { watchReadiness } from './readiness.js';
import { Supervisor } from './supervisor.js';

/** Launches the worker under every policy of the experiment. */
export function supervise(world: World, { worker, supervisor: policy }: Plan): Supervisor {
  const supervisor = new Supervisor(world, policy.restart);
  watchReadiness(world, supervisor, worker.ready);
  watchMemory(world, supervisor, policy.memory);
  if (policy.liveness) watchLiveness(world, supervisor, policy.liveness, policy.stop);
  return supervisor;
}
