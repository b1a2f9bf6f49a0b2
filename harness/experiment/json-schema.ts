/** The schema of each kind of experiment, and what turns its settings into a plan. */

import * as z from 'zod';
import { type HttpSettings, httpSchema } from '../kinds/http/schema.js';
import { type JobsPlan, jobsPlan } from '../kinds/jobs/plan.js';
import { type JobsSettings, jobsSchema } from '../kinds/jobs/schema.js';
import { type QueuePlan, queuePlan } from '../kinds/queue/plan.js';
import { type QueueSettings, queueSchema } from '../kinds/queue/schema.js';
import { type SchedulePlan, schedulePlan } from '../kinds/schedule/plan.js';
import { type ScheduleSettings, scheduleSchema } from '../kinds/schedule/schema.js';
import { httpPlan } from '../kinds/shared/process/plan.js';
import type { HttpPlan } from './experiment.js';
import { KIND_NAMES, type KindName } from './names.js';

export interface SettingsOf {
  readonly http: HttpSettings;
  readonly jobs: JobsSettings;
  readonly queue: QueueSettings;
  readonly schedule: ScheduleSettings;
}

export interface PlanOf {
  readonly http: HttpPlan;
  readonly jobs: JobsPlan;
  readonly queue: QueuePlan;
  readonly schedule: SchedulePlan;
}

interface Reader<Kind extends KindName> {
  /** Its output has every default filled in, and is valid input again. */
  readonly schema: z.ZodType<SettingsOf[Kind]>;
  readonly required: readonly (keyof SettingsOf[Kind])[];
  plan(settings: SettingsOf[Kind]): PlanOf[Kind];
}

export const READERS: { readonly [Kind in KindName]: Reader<Kind> } = {
  http: { schema: httpSchema, required: ['worker', 'load'], plan: httpPlan },
  jobs: { schema: jobsSchema, required: ['worker', 'enqueue', 'deadline'], plan: jobsPlan },
  queue: { schema: queueSchema, required: ['sites'], plan: queuePlan },
  schedule: { schema: scheduleSchema, required: ['sites', 'year', 'schedule'], plan: schedulePlan },
};

const INCLUDE = {
  description: 'Files whose settings this one is laid over.',
  type: ['string', 'array'],
  items: { type: 'string' },
};

/** The same schemas, for editors. */
export function experimentJsonSchema(): object {
  const forKind = (name: KindName): object => {
    const {
      $schema: _,
      properties,
      ...schema
    } = withNothingRequired(z.toJSONSchema(READERS[name].schema, { io: 'input', target: 'draft-7' }));
    return Object.fromEntries([
      ['if', { type: 'object', properties: { kind: { const: name } }, required: name === 'http' ? [] : ['kind'] }],
      [
        'then',
        {
          ...schema,
          properties: { ...properties, include: INCLUDE },
          anyOf: [{ required: ['include'] }, { required: READERS[name].required }],
        },
      ],
    ]);
  };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'exitdrill experiment',
    type: 'object',
    properties: { kind: { enum: KIND_NAMES } },
    allOf: KIND_NAMES.map(forKind),
  };
}

/** An included file or a platform may give any key of a mapping. */
function withNothingRequired({ required: _, ...schema }: z.core.JSONSchema.BaseSchema): z.core.JSONSchema.BaseSchema {
  const properties = Object.entries(schema.properties ?? {}).map(([key, inner]) => [
    key,
    typeof inner === 'object' ? withNothingRequired(inner) : inner,
  ]);
  return schema.properties ? { ...schema, properties: Object.fromEntries(properties) } : schema;
}
