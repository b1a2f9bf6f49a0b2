import type { Experiment } from '../experiment/experiment.js';
import type { WorldName } from '../history/events.js';
import type { Journal } from '../history/journal.js';
import { checkMachine } from '../world/real/preflight.js';
import { openRealWorld } from '../world/real/real-world.js';
import { simulatedFixture } from '../world/simulated/scope.js';
import { SimulatedWorld } from '../world/simulated/simulated-world.js';
import type { OpenWorld } from '../world/world.js';

/** Throws if the experiment cannot run in that world, before anything is started. */
export function checkRunnable(world: WorldName, experiment: Experiment): void {
  if (world === 'real') checkMachine(experiment);
  else simulatedFixture(experiment);
}

export async function openWorld(world: WorldName, experiment: Experiment, journal: Journal): Promise<OpenWorld> {
  return world === 'real' ? openRealWorld(experiment, journal) : new SimulatedWorld(experiment, journal);
}
