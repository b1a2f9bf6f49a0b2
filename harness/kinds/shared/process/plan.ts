/** Turns the settings of a supervised worker into a plan. */

import { sum } from 'd3-array';
import { mapDefined, ms } from '../../../core/primitives/amounts.js';
import { type Invariant, type InvariantsSettings, invariantsPlan } from '../../../engine/audit/invariants/schema.js';
import { type Fault, faultPlan } from '../../../engine/faults/plan.js';
import { faultType } from '../../../engine/faults/registry.js';
import type { FaultSettings } from '../../../engine/faults/schema.js';
import { type LoadPlan, type Phase, phasePath } from '../../../engine/load/plan.js';
import { servicesPlan } from '../../../engine/services/plan.js';
import type { ServicesSettings } from '../../../engine/services/schema.js';
import { workerPlan } from '../../../engine/supervisor/plan.js';
import type { StopPolicy } from '../../../engine/supervisor/policy.js';
import { supervisorPolicy } from '../../../engine/supervisor/policy.js';
import { withProbePath } from '../../../engine/supervisor/protocol-settings.js';
import type { SupervisorSettings } from '../../../engine/supervisor/schema.js';
import type { WorkerSettings } from '../../../engine/supervisor/worker-schema.js';

/** A supervised worker, its faults and its load, if it has any. */
export function processPlan(settings: ProcessSettings, load: readonly Phase[] = []): ProcessPlan {
  const [liveness, startup] = [settings.supervisor.liveness, settings.supervisor.startup].map((probe) =>
    withProbePath(probe, settings.worker),
  );
  const supervisor = supervisorPolicy({ ...settings.supervisor, liveness, startup });
  const worker = workerPlan(settings.worker, supervisor);
  const { services, prepare } = servicesPlan(settings, ms(settings.worker.ready.timeout));
  const stopOf = ({ service }: FaultSettings): StopPolicy =>
    (services.find(({ name }) => name === service)?.policy ?? supervisor).stop;
  const faults = (settings.faults ?? []).map((one) =>
    faultPlan(one, { stop: stopOf(one), worker, deploy: supervisor.deploy }, load),
  );
  return {
    services,
    prepare,
    balanced: false,
    replicasStarted: replicasStarted(settings),
    login: [],
    worker,
    supervisor,
    load,
    phasePaths: load.map((_, index) => phasePath(settings, index)),
    faults,
    deploys: firingsOf(faults.filter(({ action }) => faultType(action.do).replacesReplicas)),
    serviceFaults: firingsOf(faults.filter(({ service }) => service !== undefined)),
    invariants: invariantsPlan(settings.invariants, load),
    deadlineMs: mapDefined(settings.deadline, ms),
  };
}

function firingsOf(faults: readonly Fault[]): LoadPlan['deploys'] {
  const waitMs = ({ trigger, afterMs, repeat }: Fault): number =>
    (trigger.on === 'time' ? trigger.atMs : 0) + afterMs + (repeat?.everyMs ?? 0);
  return {
    count: sum(faults, ({ repeat }) => repeat?.times ?? 1),
    longestWaitMs: Math.max(0, ...faults.map(waitMs)),
  };
}

/** What the supervisor, the load and the faults work from. */
export interface ProcessPlan extends LoadPlan {
  readonly faults: readonly Fault[];
  readonly invariants: readonly Invariant[];
  readonly deadlineMs?: number;
}

export interface ProcessSettings extends ServicesSettings {
  readonly worker: WorkerSettings;
  readonly supervisor: SupervisorSettings;
  readonly faults?: readonly FaultSettings[] | null;
  readonly invariants?: InvariantsSettings;
  readonly deadline?: string;
}

/** How many replicas the run starts in all. Each deploy starts a new set. */
export function replicasStarted({
  worker: { replicas },
  faults,
}: Pick<ProcessSettings, 'faults'> & { readonly worker: { readonly replicas: number } }): number {
  const deploys = (faults ?? []).filter((fault) => faultType(fault.do).replacesReplicas);
  return replicas * (1 + sum(deploys, ({ times = 1 }) => times));
}
