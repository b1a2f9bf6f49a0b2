/** Makes an experiment of a drill and the batch command that it is aimed at. */

import { relative } from 'node:path';
import { mapDefined } from '../../../../core/primitives/amounts.js';
import type { Section } from '../../check-target.js';
import type { DrillSettings } from '../../drill-settings.js';
import { findingsGate } from '../../findings-gate.js';
import { memoryLimitOf } from '../shared/memory-limit.js';
import { workerOf } from '../shared/program.js';
import { supervisorOf } from '../shared/supervision.js';
import type { BatchTarget } from './batch-target.js';
import type { BatchDrill } from './drills/shared/batch-drill.js';

export function buildDrill(drill: BatchDrill, target: BatchTarget, timings: object): DrillSettings {
  const { name, description } = drill;
  const { base, cwd, ignore = [] } = target;
  const {
    services,
    prepare,
    worker,
    supervisor,
    input = [],
    moments,
    timeout,
    exclude = [],
    audit,
    invariants,
  } = base?.settings ?? {};
  const { interrupt } = drill.spec(timings, target);
  const fromCwd = (path: string): string => (path.startsWith('{dir}') ? path : relative(cwd, path) || '.');
  const unlessEmpty = (list: readonly string[]): readonly string[] | undefined => (list.length > 0 ? list : undefined);
  const { stop, ...supervision } = supervisorOf(target, supervisor, {
    memory: memoryLimitOf(target, supervisor?.memory),
  });
  const settings = {
    kind: 'batch',
    description,
    services,
    prepare,
    input: unlessEmpty([...input, ...(target.input ?? []).map(fromCwd)]),
    worker: {
      ...workerOf(target, worker),
      cwd,
      pid1: target.pid1 ?? worker?.pid1,
      data: mapDefined(target.data, fromCwd) ?? worker?.data,
    },
    supervisor: {
      ...supervision,
      // A shell passes on no signal, and a shutdown or a Ctrl-C reaches every process of a job.
      stop: { ...(!(target.profile ?? target.from) && { target: 'tree' }), ...(stop as Section), watch: undefined },
      stopAtEnd: undefined,
      restart: undefined,
    },
    interrupt,
    moments: interrupt && moments,
    timeout: target.timeout ?? timeout,
    exclude: unlessEmpty([...exclude, ...(target.exclude ?? [])]),
    audit,
    invariants,
    expect: { findings: findingsGate('batch', ignore) },
  };
  return { name, base, settings: JSON.parse(JSON.stringify(settings)) };
}
