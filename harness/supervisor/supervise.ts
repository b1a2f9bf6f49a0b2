import type { Plan } from '../experiment/experiment.js';
import type { World } from '../world/world.js';
import { watchLiveness } from './liveness.js';
import { watchMemory } from './memory.js';
import { watchReadiness } from './readiness.js';
import { Supervisor } from './supervisor.js';

/** Launches the worker under every policy of the experiment. */
export function supervise(world: World, { worker, supervisor: policy }: Plan, nextNumber = numbering()): Supervisor {
  const supervisor = new Supervisor(world, policy.restart, nextNumber);
  watchReadiness(world, supervisor, worker);
  watchMemory(world, supervisor, policy.memory);
  if (policy.liveness) watchLiveness(world, supervisor, policy.liveness, policy.stop);
  return supervisor;
}

/** Generations are numbered in the order of their spawning, over all replicas. */
export function numbering(): () => number {
  let last = 0;
  return () => ++last;
}
