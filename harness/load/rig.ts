import type { Plan } from '../experiment/experiment.js';
import type { Supervisor } from '../supervisor/supervisor.js';
import type { World } from '../world/world.js';
import type { Traffic } from './traffic.js';

/** The parts of a run that load and faults act on. */
export interface Rig {
  readonly world: World;
  readonly plan: Plan;
  readonly supervisor: Supervisor;
  readonly traffic: Traffic;
}
