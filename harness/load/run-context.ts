import type { ReplicaSet } from '../supervisor/replica-set.js';
import type { World } from '../world/world.js';
import type { LoadPlan } from './plan.js';
import type { RequestTracker } from './request-tracker.js';

/** The parts of a run that load and faults act on. */
export interface RunContext {
  readonly world: World;
  readonly plan: LoadPlan;
  readonly replicaSet: ReplicaSet;
  readonly tracker: RequestTracker;
}
