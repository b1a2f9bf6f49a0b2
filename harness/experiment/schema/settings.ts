import { z } from 'zod';
import { METRIC_NAMES } from '../vocabulary.js';
import { expect } from './expect.js';
import { fault } from './faults.js';
import { load } from './load.js';
import { refuse, section } from './shapes.js';
import { supervisor } from './supervisor.js';
import { oneOf, period, sizeLimit, text, textLike } from './values.js';
import { worker } from './worker.js';

const sim = section({
  startup: period.prefault('90ms').describe('From spawn to listening.'),
  failedStart: period.prefault('30ms').describe('From spawn to exit, for a worker that never starts.'),
  rss: sizeLimit.prefault('48MiB').describe('The RSS of a worker that holds nothing.'),
  expect: expect.optional().describe('Figures that hold only in the simulated world.'),
});

/** The one schema of an experiment file. Its output has every default filled in, and is valid input again. */
export const settingsSchema = section({
  version: textLike(/^1$/, '1, or upgrade exitdrill to read a later version').transform(Number).prefault(1),
  kind: oneOf(['http']).prefault('http'),
  description: text
    .nullish()
    .transform((words) => words ?? undefined)
    .optional()
    .describe('What the experiment shows, in a sentence.'),
  worker: worker.describe('The program under test.'),
  supervisor: supervisor.prefault({}).describe('How the worker is restarted, stopped and watched.'),
  load: load.describe('The requests to send: one phase, or a list of phases.'),
  faults: z.array(fault).nullish().describe('What is done to the worker, and when.'),
  deadline: period.optional().describe('Cuts the run off. By default, worked out from the other settings.'),
  expect: expect.optional().describe('What must hold for the run to pass.'),
  varies: z.array(oneOf(METRIC_NAMES)).nullish().describe('Metrics that honestly depend on the machine.'),
  sim: sim.prefault({}).describe('What the simulated world assumes.'),
}).superRefine((settings, context) => {
  const { memory, restart } = settings.supervisor;
  if (memory?.source === 'reported' && !settings.worker.fixture) {
    refuse(context, 'only the fixture reports its memory. Use rss.', 'supervisor', 'memory', 'source');
  }
  settings.faults?.forEach(({ when }, index) => {
    if (when.done !== undefined && !settings.worker.effects) {
      refuse(
        context,
        'counts effects, and none are read. Add effects: true under worker.',
        'faults',
        index,
        'when',
        'done',
      );
    }
  });
  if (restart.window !== undefined && restart.limit === undefined) {
    refuse(context, 'has no limit to apply to. Add limit: 5, for example.', 'supervisor', 'restart', 'window');
  }
});

export type Settings = z.output<typeof settingsSchema>;

/** The same schema, for editors. */
export function experimentJsonSchema(): object {
  const schema = z.toJSONSchema(settingsSchema, { io: 'input', target: 'draft-7' });
  return { title: 'exitdrill experiment', ...schema, required: ['worker', 'load'] };
}
