import type { Command, ProcessPlan } from '../../experiment/experiment.js';
import { mapDefined, ms } from '../../primitives/amounts.js';
import { processPlan } from '../shared/process/plan.js';
import type { JobsSettings } from './schema.js';

export interface JobsPlan extends ProcessPlan {
  readonly enqueue: { readonly command: Command; readonly beforeWorkers: boolean };
  /** The ids that the experiment declares. The effects file may add to them. */
  readonly items: number | readonly string[];
  /** How long the items are given, from the start of enqueueing. */
  readonly allowedMs: number;
  readonly quietMs?: number;
  readonly inspect?: Command;
}

export function jobsPlan({
  services = {},
  worker,
  supervisor,
  faults,
  enqueue,
  deadline,
  quiet,
  inspect,
}: JobsSettings): JobsPlan {
  const plan = processPlan({ worker: { ...worker, effects: true }, supervisor, faults });
  return {
    ...plan,
    services: Object.entries(services).map(([name, { ready, ...service }]) => ({
      name,
      ...service,
      readyLog: ready?.log,
    })),
    worker: { ...plan.worker, listens: Boolean(worker.ready.http ?? supervisor.liveness) },
    enqueue: { command: enqueue.command, beforeWorkers: enqueue.start === 'before-workers' },
    items: enqueue.items ?? [],
    allowedMs: ms(deadline),
    quietMs: mapDefined(quiet, ms),
    inspect: inspect?.command,
  };
}
