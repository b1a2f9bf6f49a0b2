import * as z from 'zod';
import { LIMITS } from '../../../core/config/limits.js';
import { addIssue, section } from '../../../core/config/objects.js';
import { duration } from '../../../core/config/scalars.js';
import { suggest } from '../../../core/primitives/suggest.js';
import { keep, keptName } from '../keep/schema.js';
import { checkRequest, okStatus, pathOrAddress, requestKeys, routeName } from '../request-schema.js';

const step = section({
  name: routeName.optional().describe('What results and `when.route` call the step. By default, its number.'),
  ...requestKeys,
  path: pathOrAddress,
  okStatus: okStatus.optional(),
  pause: duration.optional().describe('The wait before this step.'),
  keep: keep
    .optional()
    .describe("Values of the response, each for a placeholder of that name in the flow's later steps."),
  write: keptName.optional().describe('Makes the step a write, known by this kept value.'),
}).superRefine(checkRequest);

export const flow = z
  .array(step)
  .min(1, 'is empty. Add a step, such as { method: POST, path: /carts }.')
  .max(LIMITS.flowSteps, `is over the limit of ${LIMITS.flowSteps} steps. Do the rest in login or prepare.`)
  .superRefine((steps, context) => {
    const kept: string[] = [];
    for (const [index, { name, keep = {}, write }] of steps.entries()) {
      kept.push(...Object.keys(keep));
      if (write !== undefined && !kept.includes(write))
        addIssue(
          context,
          `names "${write}", which neither this step nor an earlier one keeps. ${suggest(write, kept, `Add keep: { ${write}: body.id }, for example.`)}`,
          index,
          'write',
        );
      if (name !== undefined && steps.findIndex((other) => other.name === name) < index)
        addIssue(context, `"${name}" is the name of an earlier step. Choose another.`, index, 'name');
    }
  });

export type StepSettings = z.output<typeof step>;
