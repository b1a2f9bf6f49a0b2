import { ms } from '../../core/primitives/amounts.js';
import type { Command } from '../../core/world/launcher.js';
import type { WorldNeeds } from '../../core/world/spec.js';
import { STEP_SOURCES } from '../../core/world/steps.js';
import { processNeeds } from '../shared/process/needs.js';
import { type ProcessPlan, processPlan } from '../shared/process/plan.js';
import type { Interruption } from './events.js';
import { asWorker, type BatchSettings } from './schema.js';

export interface BatchPlan extends ProcessPlan {
  readonly input: readonly string[];
  readonly interrupt?: Interruption;
  readonly mostMoments: number;
  readonly timeoutMs: number;
  readonly exclude: readonly string[];
  readonly audit?: Command;
  /** Not where an audit gives the result, nor where a service's own files may lie among the command's. */
  readonly comparesFiles: boolean;
}

const MOMENTS: Readonly<Record<Interruption, number>> = { kill: 12, stop: 3, overlap: 2 };

export function batchPlan(settings: BatchSettings): BatchPlan {
  const {
    services,
    prepare,
    worker,
    invariants,
    input = [],
    interrupt,
    moments,
    timeout,
    exclude = [],
    audit,
  } = settings;
  // A profile or a platform's file may bring restarts and probes, which are for servers.
  const { restart, liveness: _, startup: __, readiness: ___, ...supervisor } = settings.supervisor;
  const plan = processPlan({
    services,
    prepare,
    invariants,
    worker: asWorker(worker),
    supervisor: { ...supervisor, restart: { ...restart, when: 'never', counting: 'restarts', alwaysOn: [] } },
  });
  return {
    ...plan,
    worker: { ...plan.worker, listens: false },
    replicasStarted: interrupt === 'overlap' ? 2 : 1,
    input,
    interrupt,
    mostMoments: moments ?? (interrupt ? MOMENTS[interrupt] : 0),
    timeoutMs: ms(timeout),
    exclude,
    audit: audit?.command,
    comparesFiles: !audit && (worker.data !== undefined || plan.services.every(({ preset }) => preset)),
  };
}

export function batchNeeds(plan: BatchPlan): WorldNeeds {
  const needs = processNeeds({ ...plan, worker: { ...plan.worker, steps: STEP_SOURCES } });
  const audit = plan.audit === undefined ? [] : [{ path: ['audit'], command: plan.audit }];
  return { ...needs, worker: plan.worker, commands: [...needs.commands, ...audit] };
}
