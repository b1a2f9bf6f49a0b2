/** Turns the settings of a supervised worker into a plan. */

import { type Fault, faultPlan } from '../../../faults/plan.js';
import type { FaultSettings } from '../../../faults/schema.js';
import type { LoadPlan, Phase } from '../../../load/plan.js';
import { mapDefined, ms } from '../../../primitives/amounts.js';
import { workerPlan } from '../../../supervisor/plan.js';
import { supervisorPolicy } from '../../../supervisor/policy.js';
import type { SupervisorSettings } from '../../../supervisor/schema.js';
import type { WorkerSettings } from '../../../supervisor/worker-schema.js';
import type { Service } from '../../../world/spec.js';

/** A supervised worker, its faults and its load, if it has any. */
export function processPlan(settings: ProcessSettings, load: readonly Phase[] = []): ProcessPlan {
  const supervisor = supervisorPolicy(settings.supervisor);
  const worker = workerPlan(settings.worker);
  return {
    services: [],
    balanced: false,
    worker,
    supervisor,
    load,
    faults: (settings.faults ?? []).map((one) => faultPlan(one, supervisor.stop, worker, load)),
    deadlineMs: mapDefined(settings.deadline, ms),
  };
}

/** What the supervisor, the load and the faults work from. */
export interface ProcessPlan extends LoadPlan {
  readonly services: readonly Service[];
  readonly faults: readonly Fault[];
  readonly deadlineMs?: number;
}

export interface ProcessSettings {
  readonly worker: WorkerSettings;
  readonly supervisor: SupervisorSettings;
  readonly faults?: readonly FaultSettings[] | null;
  readonly deadline?: string;
}
