import type { Plan } from '../experiment/experiment.js';
import type { Fleet } from '../supervisor/fleet.js';
import type { World } from '../world/world.js';
import type { Traffic } from './traffic.js';

/** The parts of a run that load and faults act on. */
export interface Rig {
  readonly world: World;
  readonly plan: Plan;
  readonly fleet: Fleet;
  readonly traffic: Traffic;
}
