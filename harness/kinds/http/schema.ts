import * as z from 'zod';
import { LIMITS } from '../../config/limits.js';
import { addIssue, section } from '../../config/objects.js';
import { oneOf, positiveDuration, sizeLimit } from '../../config/scalars.js';
import { METRICS_OF } from '../../experiment/names.js';
import { type FaultSettings, faults } from '../../faults/schema.js';
import { expectKeys } from '../../judge/expect-schema.js';
import { load } from '../../load/schema.js';
import { supervisor } from '../../supervisor/schema.js';
import { type WorkerSettings, worker } from '../../supervisor/worker-schema.js';
import { commonKeys } from '../shared/common-keys.js';

const expect = section(expectKeys(METRICS_OF.http));

const sim = section({
  startup: positiveDuration.prefault('90ms').describe('From spawn to listening.'),
  failedStart: positiveDuration.prefault('30ms').describe('From spawn to exit, for a worker that never starts.'),
  rss: sizeLimit.prefault('48MiB').describe('The RSS of a worker that holds nothing.'),
  expect: expect.optional().describe('Figures that hold only in the simulated world.'),
});

/** The schema of `kind: http`. Its output has every default filled in, and is valid input again. */
export const httpSchema = section({
  ...commonKeys('http'),
  worker: worker.describe('The program under test.'),
  supervisor: supervisor.prefault({}).describe('How the worker is restarted, stopped and watched.'),
  load: load.describe('The requests to send: one phase, or a list of phases.'),
  faults: faults.describe('What is done to the worker, and when.'),
  deadline: positiveDuration.optional().describe('Cuts the run off. By default, worked out from the other settings.'),
  expect: expect.optional().describe('What must hold for the run to pass.'),
  varies: z.array(oneOf(METRICS_OF.http)).nullish().describe('Metrics that honestly depend on the machine.'),
  sim: sim.prefault({}).describe('What the simulated world assumes.'),
}).superRefine((settings, context) => {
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
  settings.faults?.forEach(({ when, replica = 1 }, index) => {
    if (replica > settings.worker.replicas)
      addIssue(context, `there is no replica ${replica}. Raise worker.replicas.`, 'faults', index, 'replica');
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
});

export type HttpSettings = z.output<typeof httpSchema>;

/** Each deploy starts a whole new set. */
export function replicasStarted({
  worker: { replicas },
  faults,
}: {
  worker: Pick<WorkerSettings, 'replicas'>;
  faults?: readonly FaultSettings[] | null;
}): number {
  return (faults ?? []).reduce(
    (count, each) => count + (each.do === 'deploy' ? replicas * (each.times ?? 1) : 0),
    replicas,
  );
}
