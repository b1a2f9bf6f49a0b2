import * as z from 'zod';
import { command, section } from '../../core/config/objects.js';
import { integer, nonEmptyText, oneOf, positiveDuration } from '../../core/config/scalars.js';
import { invariants } from '../../engine/audit/invariants/schema.js';
import { checkCommandOrImage, PROGRAM_KEYS } from '../../engine/launchers/program.js';
import { serviceKeys } from '../../engine/services/schema.js';
import { supervisor } from '../../engine/supervisor/schema.js';
import { processKeys, ready } from '../../engine/supervisor/worker-schema.js';
import { expectKeys } from '../../judge/expect-schema.js';
import { commonKeys } from '../shared/common-keys.js';
import { checkProcessSettings } from '../shared/process/check-settings.js';
import { checkInvariants } from '../shared/process/invariants.js';
import { INTERRUPTIONS } from './events.js';
import { BATCH_METRICS } from './metrics.js';

const MOST_MOMENTS = 500;

const worker = () =>
  section({
    command: PROGRAM_KEYS.command,
    image: PROGRAM_KEYS.image,
    pid1: processKeys.pid1,
    cwd: processKeys.cwd,
    data: processKeys.data,
    env: processKeys.env,
    requires: processKeys.requires,
  }).superRefine(checkCommandOrImage);

export const batchSchema = (findingCodes: readonly string[]) =>
  section({
    ...commonKeys('batch'),
    ...serviceKeys,
    worker: worker().describe('The command under test, which runs to an end.'),
    supervisor: supervisor
      .prefault({})
      .describe('How the command is stopped, and its memory limit. It is never restarted or probed.'),
    input: z.array(nonEmptyText).optional().describe('Files and folders to copy into {dir}, from worker.cwd.'),
    interrupt: oneOf(INTERRUPTIONS)
      .optional()
      .describe('What happens part way: a stop or a kill, and then a rerun; or a second copy. By default, nothing.'),
    moments: integer(1, MOST_MOMENTS).optional().describe('At how many moments to try that, at most.'),
    timeout: positiveDuration.prefault('10m').describe('How long one run of the command may take.'),
    exclude: z
      .array(nonEmptyText)
      .optional()
      .describe('Files and folders that are no part of the result. `*` stands for any text.'),
    audit: section({ command })
      .optional()
      .describe('Prints the result, a record on each line. That is compared in place of the files.'),
    invariants,
    expect: section(expectKeys(BATCH_METRICS, findingCodes)).optional().describe('What must hold for the run to pass.'),
    varies: z
      .array(oneOf(Object.keys(BATCH_METRICS)))
      .nullish()
      .describe('Metrics that honestly depend on the machine.'),
  }).superRefine((settings, context) => {
    checkProcessSettings({ ...settings, worker: asWorker(settings.worker) }, false, context);
    checkInvariants(settings, 'needs a worker that listens. Use a command.', context);
  });

/** With the keys that only a server has, at their defaults. */
export const asWorker = <Worker extends object>(given: Worker) => ({
  ...given,
  replicas: 1,
  effects: false,
  ready: ready.parse({}),
});

export type BatchSettings = z.output<ReturnType<typeof batchSchema>>;
