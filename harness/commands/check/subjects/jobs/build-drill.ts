/** Makes an experiment of a drill and the queue worker that it is aimed at. */

import { mapDefined, ms } from '../../../../core/primitives/amounts.js';
import type { Section } from '../../check-target.js';
import type { Drill } from '../../drill.js';
import { type DrillSettings, formatMs } from '../../drill-settings.js';
import { findingsGate } from '../../findings-gate.js';
import { workerOf } from '../shared/program.js';
import { supervisorOf } from '../shared/supervision.js';
import type { JobsTarget } from './jobs-target.js';
import type { JobsTimings } from './jobs-timings.js';

/** What one drill adds to the target. */
export interface JobsSpec {
  readonly faults?: readonly Section[];
  /** Laid over the experiment's. A drill has one replica unless it says otherwise, so that a fault meets the worker that has the item. */
  readonly worker?: Section;
  readonly supervisor?: Section;
  readonly expect?: Section;
  /** In place of the experiment's. */
  readonly services?: Section;
  /** Laid over the experiment's. */
  readonly enqueue?: Section;
  /** If the experiment has none. */
  readonly quietMs?: number;
  /** How long the faults keep the items waiting. The deadline is that much later. */
  readonly delaysMs?: number;
}

export type JobsDrill = Drill<JobsTarget, JobsTimings, JobsSpec>;

/** Some workers exit after so many items, by design. The limit ends a drill whose worker cannot start. */
const RESTART = { restart: { when: 'always', limit: 20 } };

export function buildDrill(drill: JobsDrill, target: JobsTarget, timings: JobsTimings): DrillSettings {
  const { name, description } = drill;
  const { base, readyTimeout, pid1, ignore = [] } = target;
  const { services, prepare, worker, supervisor, enqueue, deadline, quiet, inspect, invariants } = base.settings;
  const spec = drill.spec(timings, target);
  // The experiment's deadline is for all of its replicas together.
  const aloneMs = worker.replicas > 1 ? (timings.allItemsMs ?? (worker.replicas - 1) * ms(deadline)) : 0;
  const settings = {
    kind: 'jobs',
    description,
    services: spec.services ?? services,
    prepare,
    worker: {
      ...workerOf(target, worker),
      replicas: undefined,
      pid1: pid1 ?? worker.pid1,
      ready: { ...worker.ready, timeout: readyTimeout ?? worker.ready.timeout },
      ...spec.worker,
    },
    supervisor: supervisorOf(target, supervisor, { ...RESTART, ...spec.supervisor }),
    enqueue: { ...enqueue, ...spec.enqueue },
    faults: spec.faults,
    deadline: formatMs(ms(deadline) + aloneMs + (spec.delaysMs ?? 0)),
    // A second attempt at an item logs nothing until it ends.
    quiet:
      spec.faults &&
      mapDefined(mapDefined(quiet, ms) ?? spec.quietMs, (quietMs) => formatMs(quietMs + timings.slowestMs)),
    inspect,
    invariants,
    expect: { ...spec.expect, findings: findingsGate('jobs', ignore) },
  };
  return { name, base, settings: JSON.parse(JSON.stringify(settings)) };
}
