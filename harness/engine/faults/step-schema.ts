import type * as z from 'zod';
import { addIssue, section } from '../../core/config/objects.js';
import { flag, integer, positiveDuration, textLike } from '../../core/config/scalars.js';
import { serviceOfStep } from '../../core/world/steps.js';

const label = textLike(/^\w+: \S.*$/, 'a step as a hunt prints it, in quotes, such as "db: COMMIT"');

export const step = section({
  before: label.optional().describe('The worker is about to take this step.'),
  after: label.optional().describe('This step has taken effect, and the worker does not know that yet.'),
  follows: label.optional().describe('Count only an exchange that comes after this one on its connection.'),
  minReply: integer(1)
    .optional()
    .describe('With `after`: count only an exchange whose reply has at least this many bytes.'),
  linger: positiveDuration
    .optional()
    .describe("Hold the step for this long after the fault's signal, so that the worker acts on the signal first."),
  request: integer(1).optional().describe('Count steps from this request of the load on.'),
  orNext: flag.optional().describe('If the worker no longer has this step, take the first of the next request.'),
}).superRefine(({ before, after, minReply }, context) => {
  if (minReply !== undefined && (after === undefined || !serviceOfStep(after)))
    addIssue(context, 'applies only after an exchange with a service. Remove it.', 'minReply');
  if (before === undefined && after === undefined)
    addIssue(context, 'names no step. Add after: "db: COMMIT", for example.');
  if (before !== undefined && after !== undefined)
    addIssue(context, 'cannot stand beside before. Keep one of the two.', 'after');
});

export type StepSettings = z.output<typeof step>;
