/** What the http and jobs kinds both check across the sections of an experiment. */

import type * as z from 'zod';
import { LIMITS } from '../../../core/config/limits.js';
import { addIssue } from '../../../core/config/objects.js';
import { mapDefined } from '../../../core/primitives/amounts.js';
import { valueAt } from '../../../core/primitives/key-path.js';
import { isMisspelt, suggest } from '../../../core/primitives/suggest.js';
import { SIDES, serviceOfStep } from '../../../core/world/steps.js';
import type { WorkerSettings } from '../../../engine/supervisor/worker-schema.js';
import { wordsInCommands } from './placeholder-notices.js';
import type { ProcessSettings } from './plan.js';
import { replicasStarted } from './plan.js';

type Settings = Pick<ProcessSettings, 'faults' | 'services' | 'supervisor'> & {
  readonly worker: Pick<WorkerSettings, 'replicas' | 'port' | 'ready' | 'protocol'>;
};

export function checkProcessSettings(settings: Settings, ownPorts: boolean, context: z.RefinementCtx): void {
  const { worker, supervisor, faults, services = {} } = settings;
  const names = Object.keys(services);
  const unknownService = (name: string): string =>
    `there is no service "${name}". ${suggest(name, names, 'Add it under services.')}`;

  const started = replicasStarted(settings);
  if (ownPorts && started > 1 && worker.port !== undefined)
    addIssue(
      context,
      'is one port, and each replica needs its own. Remove it, and have the worker read PORT.',
      'worker',
      'port',
    );
  if (started > LIMITS.replicasStarted)
    addIssue(
      context,
      `start ${started} replicas in all, over the limit of ${LIMITS.replicasStarted}. Deploy less often.`,
      'faults',
    );
  for (const path of [
    ['worker', 'ready'],
    ['supervisor', 'liveness'],
    ['supervisor', 'startup'],
  ])
    if (worker.protocol !== 'grpc' && valueAt(settings, [...path, 'grpc']) !== undefined)
      addIssue(
        context,
        'applies only to a worker with protocol: grpc. Add that, or probe a path with http.',
        ...path,
        'grpc',
      );
  if (supervisor.readiness && (worker.ready.http ?? worker.ready.grpc) === undefined)
    addIssue(context, 'has no path to probe. Add ready: { http: /health } under worker.', 'supervisor', 'readiness');
  faults?.forEach(({ replica = 1, service, ...fault }, index) => {
    const { surge, unavailable } = { ...supervisor.deploy, ...fault };
    if (fault.do === 'deploy' && surge === 0 && !unavailable)
      addIssue(
        context,
        'leaves no room to replace anything. Raise it, or add unavailable: 1.',
        'faults',
        index,
        'surge',
      );
    if (replica > worker.replicas)
      addIssue(context, `there is no replica ${replica}. Raise worker.replicas.`, 'faults', index, 'replica');
    for (const side of SIDES) {
      const ofStep = mapDefined(fault.when.step?.[side], serviceOfStep);
      if (ofStep !== undefined && !names.includes(ofStep))
        addIssue(context, unknownService(ofStep), 'faults', index, 'when', 'step', side);
    }
    if (service !== undefined && !names.includes(service))
      addIssue(context, unknownService(service), 'faults', index, 'service');
  });

  for (const { path, word, inScript } of wordsInCommands(settings)) {
    const name = /^(\w+)\.(?:port|url)$/.exec(word)?.[1];
    if (name !== undefined && !names.includes(name) && (!inScript || isMisspelt(name, names)))
      addIssue(context, `has {${word}}, but ${unknownService(name)}`, ...path);
  }
}
