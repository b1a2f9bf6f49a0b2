import * as z from 'zod';
import { LIMITS } from '../../core/config/limits.js';
import { addIssue, command, section } from '../../core/config/objects.js';
import { flag, integer, oneOf, positiveDuration, textLike } from '../../core/config/scalars.js';
import { invariants } from '../../engine/audit/invariants/schema.js';
import { faults } from '../../engine/faults/schema.js';
import { checkCommandOrImage, PROGRAM_KEYS } from '../../engine/launchers/program.js';
import { serviceKeys } from '../../engine/services/schema.js';
import { supervisor } from '../../engine/supervisor/schema.js';
import { processKeys, ready } from '../../engine/supervisor/worker-schema.js';
import { expectedValue, expectKeys } from '../../judge/expect-schema.js';
import { checkSection } from '../shared/check-section.js';
import { addIssueIfGiven, commonKeys } from '../shared/common-keys.js';
import { checkProcessSettings } from '../shared/process/check-settings.js';
import { checkInvariants } from '../shared/process/invariants.js';
import { replicasStarted } from '../shared/process/plan.js';
import { JOBS_METRICS } from './metrics.js';

export const OWN_METRIC = /^[A-Za-z]\w{0,63}$/;

const name = (wanted: string): z.ZodType<string> => textLike(OWN_METRIC, wanted);

// Functions, so that a command builds only the schema of a kind that it reads.
const worker = () =>
  section({
    command: PROGRAM_KEYS.command,
    image: PROGRAM_KEYS.image,
    ...processKeys,
    ready: ready.prefault({}).describe('What must hold before the items are enqueued. By default, nothing.'),
  }).superRefine(checkCommandOrImage);

const ids = z.array(textLike(/^\S(.{0,198}\S)?$/, 'an id of up to 200 characters')).superRefine((list, context) => {
  const seen = new Set<string>();
  const twice = list.findIndex((id) => seen.size === seen.add(id).size);
  if (twice >= 0) addIssue(context, `"${list[twice]}" is listed twice. Keep one.`, twice);
});

const enqueue = () =>
  section({
    command,
    items: z
      .union([integer(1, LIMITS.items), ids])
      .optional()
      .describe('Their ids, or N for 1 to N. Without it, the lines `queued ID` name them.'),
    start: oneOf(['ready', 'before-workers'])
      .prefault('ready')
      .describe('When every worker is ready, or before any is started.'),
    after: positiveDuration
      .optional()
      .describe('A wait from when the workers are ready. Faults and the deadline count from its start.'),
  });

export const jobsSchema = (findingCodes: readonly string[]) =>
  section({
    ...commonKeys('jobs'),
    ...serviceKeys,
    worker: worker().describe('The program under test.'),
    supervisor: supervisor.prefault({}).describe('How each worker is restarted, stopped and watched.'),
    enqueue: enqueue().describe('What puts the items in the queue.'),
    faults: faults.describe('What is done to the workers, and when.'),
    deadline: positiveDuration.describe(
      'From the start of enqueueing. An item that is unfinished then is stuck or lost.',
    ),
    quiet: positiveDuration
      .optional()
      .describe('Once every item is finished, end after this long with no line and no fault.'),
    inspect: section({ command })
      .optional()
      .describe("Run at the end. It prints the system's own view, and further metrics, as JSON."),
    invariants,
    expect: section({
      ...expectKeys(JOBS_METRICS, findingCodes),
      inspected: z.record(name('the name of a metric, such as archived'), z.union([flag, expectedValue])).optional(),
    })
      .optional()
      .describe('What must hold for the run to pass.'),
    varies: z
      .array(z.union([oneOf(Object.keys(JOBS_METRICS)), textLike(/^inspected\.\w+$/, 'inspected.NAME')]))
      .nullish()
      .describe('Metrics that honestly depend on the machine.'),
    check: checkSection().optional().describe('Options of `exitdrill check --experiment`. No other command uses them.'),
  }).superRefine((settings, context) => {
    const { worker, supervisor, faults, expect, inspect } = settings;
    const deploys = replicasStarted(settings) > worker.replicas;
    const notForJobs = (value: unknown, ...path: (string | number)[]): void =>
      addIssueIfGiven(context, value, 'jobs', ...path);
    notForJobs(supervisor.routingLag, 'supervisor', 'routingLag');
    notForJobs(supervisor.memory?.source === 'reported', 'supervisor', 'memory', 'source');
    if (settings.enqueue.after !== undefined && settings.enqueue.start === 'before-workers')
      addIssue(
        context,
        'counts from when the workers are ready. Remove it, or remove enqueue.start.',
        'enqueue',
        'after',
      );
    checkProcessSettings(settings, deploys, context);
    checkInvariants(settings, whyNoRoute(settings), context);
    faults?.forEach(({ when, patience, stopDuring }, index) => {
      for (const key of ['inFlight', 'read', 'responding', 'answered'] as const) {
        if (when[key] !== undefined)
          addIssue(context, 'counts requests. Use started or done.', 'faults', index, 'when', key);
      }
      if (when.enqueued && settings.enqueue.start === 'before-workers')
        addIssue(context, 'holds before any worker starts. Remove it.', 'faults', index, 'when', 'enqueued');
      for (const [key, value] of Object.entries({ patience, stopDuring })) notForJobs(value, 'faults', index, key);
    });
    if (!deploys && worker.replicas > 1 && (worker.ready.http ?? supervisor.liveness ?? supervisor.startup)) {
      addIssue(
        context,
        'cannot share one port, which ready.http and liveness probe. Use ready.log, or one replica.',
        'worker',
        'replicas',
      );
    }
    if (expect?.inspected && !inspect)
      addIssue(context, 'has nothing to report them. Add inspect: { command: … }.', 'expect', 'inspected');
  });

function whyNoRoute({
  worker,
  enqueue,
}: {
  worker: { ready: { http?: string } };
  enqueue: { start: string };
}): string | undefined {
  if (enqueue.start === 'before-workers')
    return 'cannot be asked before the items are enqueued, since no worker runs then. Use a command, or remove enqueue.start.';
  return worker.ready.http === undefined
    ? 'needs a worker that listens. Add ready: { http: /health } under worker, or use a command.'
    : undefined;
}

export type JobsSettings = z.output<ReturnType<typeof jobsSchema>>;
