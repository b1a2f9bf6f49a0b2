import { sum } from 'd3-array';
import * as z from 'zod';
import { LIMITS } from '../../config/limits.js';
import { addIssue, section } from '../../config/objects.js';
import { oneOf, positiveDuration, sizeLimit } from '../../config/scalars.js';
import { faultType } from '../../faults/registry.js';
import { checkReplicaNumbers, faults } from '../../faults/schema.js';
import { expectKeys } from '../../judge/expect-schema.js';
import { phasePlan } from '../../load/plan.js';
import { load, type PhaseSettings } from '../../load/schema.js';
import { supervisor } from '../../supervisor/schema.js';
import { worker } from '../../supervisor/worker-schema.js';
import { commonKeys } from '../shared/common-keys.js';
import type { ProcessSettings } from '../shared/process/plan.js';
import { HTTP_METRICS } from './metrics.js';

export function httpSchema(findingCodes: readonly string[]) {
  const expect = section(expectKeys(HTTP_METRICS, findingCodes));

  const sim = section({
    startup: positiveDuration.prefault('90ms').describe('From spawn to listening.'),
    failedStart: positiveDuration.prefault('30ms').describe('From spawn to exit, for a worker that never starts.'),
    rss: sizeLimit.prefault('48MiB').describe('The RSS of a worker that holds nothing.'),
    expect: expect.optional().describe('Figures that hold only in the simulated world.'),
  });

  return section({
    ...commonKeys('http'),
    worker: worker.describe('The program under test.'),
    supervisor: supervisor.prefault({}).describe('How the worker is restarted, stopped and watched.'),
    load: load.describe('The requests to send: one phase, or a list of phases.'),
    faults: faults.describe('What is done to the worker, and when.'),
    deadline: positiveDuration.optional().describe('Cuts the run off. By default, worked out from the other settings.'),
    expect: expect.optional().describe('What must hold for the run to pass.'),
    varies: z
      .array(oneOf(Object.keys(HTTP_METRICS)))
      .nullish()
      .describe('Metrics that honestly depend on the machine.'),
    sim: sim.prefault({}).describe('What the simulated world assumes.'),
  }).superRefine(checkHttp);
}

function checkHttp(
  settings: ProcessSettings & { readonly load: PhaseSettings | PhaseSettings[] },
  context: z.RefinementCtx,
): void {
  const { memory } = settings.supervisor;
  const started = replicasStarted(settings);
  if (started > 1 && settings.worker.port !== undefined) {
    addIssue(
      context,
      'is one port, and each replica needs its own. Remove it, and have the worker read PORT.',
      'worker',
      'port',
    );
  }
  if (started > LIMITS.replicasStarted)
    addIssue(
      context,
      `start ${started} replicas in all, over the limit of ${LIMITS.replicasStarted}. Deploy less often.`,
      'faults',
    );
  if (memory?.source === 'reported' && !settings.worker.fixture) {
    addIssue(context, 'only the fixture reports its memory. Use rss.', 'supervisor', 'memory', 'source');
  }
  checkReplicaNumbers(settings.faults, settings.worker.replicas, context);
  settings.faults?.forEach(({ when }, index) => {
    if (when.inFlight === 'all' && ![settings.load].flat().some(({ burst }) => burst !== undefined))
      addIssue(
        context,
        'means the first burst, and load has none. Write a number.',
        'faults',
        index,
        'when',
        'inFlight',
      );
    if ((when.done ?? when.started) !== undefined && !settings.worker.effects) {
      addIssue(context, 'counts effects, and none are read. Add effects: true under worker.', 'faults', index, 'when');
    }
  });
  const requests = sum([settings.load].flat().map(phasePlan), (phase) => phase.requests);
  if (requests > LIMITS.requests)
    addIssue(
      context,
      `comes to ${requests} requests, over the limit of ${LIMITS.requests}. Lower the rate or the duration.`,
      'load',
    );
}

export type HttpSettings = z.output<ReturnType<typeof httpSchema>>;

/** How many replicas the run starts in all. Each deploy starts a new set. */
export function replicasStarted({ worker: { replicas }, faults }: ProcessSettings): number {
  const deploys = (faults ?? []).filter((fault) => faultType(fault.do).replacesReplicas);
  return replicas * (1 + sum(deploys, ({ times = 1 }) => times));
}
