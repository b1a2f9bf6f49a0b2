import * as z from 'zod';
import type { EventOf } from '../history/events.js';
import type { Answer } from '../world/world.js';
import { OWN_METRIC } from './schema.js';

const MOST_METRICS = 100;

const ids = z.array(z.union([z.string(), z.number()]).transform(String)).default([]);

const view = z.strictObject({
  failed: ids,
  cancelled: ids,
  waiting: z.number().min(0).optional(),
  metrics: z
    .record(z.string().regex(OWN_METRIC), z.union([z.number(), z.boolean(), z.null()]))
    .refine((metrics) => Object.keys(metrics).length <= MOST_METRICS, `has more than ${MOST_METRICS}`)
    .default({}),
});

/** What the inspect command printed, or what is wrong with that. */
export function readInspection(answer: Answer): Omit<EventOf<'inspected'>, 'type' | 'atMs'> | string {
  if ('failure' in answer) return `${answer.failure}. Mend it; the log has what it said.`;
  const fix =
    'Print one object such as {"failed": ["7"], "waiting": 0, "metrics": {"rows": 20}}, and anything else to standard error.';
  try {
    const { data, error } = view.safeParse(JSON.parse(answer.output.trim()));
    return (
      data ??
      `its output does not fit: ${[error.issues[0]?.path.join('.'), error.issues[0]?.message].filter(Boolean).join(': ')}. ${fix}`
    );
  } catch (error) {
    return `its output is not JSON: ${(error as Error).message}. ${fix}`;
  }
}
