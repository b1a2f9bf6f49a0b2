import type { World } from '../../core/world/world.js';
import type { Refuse, ServiceSet } from '../services/service-set.js';
import type { ReplicaSet } from '../supervisor/replica-set.js';
import type { ItemsInProgress } from './items-in-progress.js';
import type { LoadPlan } from './plan.js';
import type { RequestTracker } from './request-tracker.js';
import type { Session } from './session.js';

/** The parts of a run that load and faults act on. */
export interface RunContext {
  readonly world: World;
  readonly plan: LoadPlan;
  readonly replicaSet: ReplicaSet;
  readonly services: ServiceSet;
  readonly tracker: RequestTracker;
  readonly items: ItemsInProgress;
  readonly session: Session;
  /** How many faults have fired and not yet completed. */
  readonly faults: { underWay: number };
  /** When the first workers were spawned. */
  readonly launchedMs: number;
  readonly refuse: Refuse;
}
