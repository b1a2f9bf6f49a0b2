import { mapDefined, ms } from '../../core/primitives/amounts.js';
import type { Command } from '../../core/world/launcher.js';
import type { WorldNeeds } from '../../core/world/spec.js';
import { processNeeds } from '../shared/process/needs.js';
import { type ProcessPlan, processPlan } from '../shared/process/plan.js';
import type { JobsSettings } from './schema.js';

export interface JobsPlan extends ProcessPlan {
  readonly enqueue: { readonly command: Command; readonly beforeWorkers: boolean; readonly afterMs?: number };
  /** The ids that the experiment declares. The effects file may add to them. */
  readonly items: number | readonly string[];
  /** How long the items are given, from the start of enqueueing. */
  readonly allowedMs: number;
  readonly quietMs?: number;
  readonly inspect?: Command;
  /** The inspected metrics that `expect` names. */
  readonly expectedMetrics: readonly string[];
}

export function jobsPlan(settings: JobsSettings): JobsPlan {
  const { services, prepare, worker, supervisor, faults, enqueue, deadline, quiet, inspect, invariants, expect } =
    settings;
  const plan = processPlan({ services, prepare, worker: { ...worker, effects: true }, supervisor, faults, invariants });
  return {
    ...plan,
    worker: { ...plan.worker, listens: Boolean(worker.ready.http ?? supervisor.liveness ?? supervisor.startup) },
    enqueue: {
      command: enqueue.command,
      beforeWorkers: enqueue.start === 'before-workers',
      afterMs: mapDefined(enqueue.after, ms),
    },
    items: enqueue.items ?? [],
    allowedMs: ms(deadline),
    quietMs: mapDefined(quiet, ms),
    inspect: inspect?.command,
    expectedMetrics: Object.keys(expect?.inspected ?? {}),
  };
}

export function jobsNeeds(plan: JobsPlan): WorldNeeds {
  const needs = processNeeds(plan);
  const inspect = plan.inspect === undefined ? [] : [{ path: ['inspect'], command: plan.inspect }];
  const commands = [...needs.commands, { path: ['enqueue'], command: plan.enqueue.command }, ...inspect];
  // A new replica runs beside an old one, so it needs a port of its own.
  const workerPorts = plan.replicasStarted > plan.worker.replicas ? plan.replicasStarted : 1;
  return { ...needs, commands, workerPorts, statedIds: plan.items };
}
