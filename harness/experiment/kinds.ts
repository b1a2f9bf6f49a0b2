/** The schema of each kind of experiment, and what turns its settings into a plan. */
import { z } from 'zod';
import { type JobsPlan, jobsPlan } from '../jobs/plan.js';
import { type JobsSettings, jobsSchema } from '../jobs/schema.js';
import type { HttpPlan } from './experiment.js';
import { httpPlan } from './plan.js';
import { type HttpSettings, httpSchema } from './schema/http.js';
import { KIND_NAMES, type KindName } from './vocabulary.js';

export interface SettingsOf {
  readonly http: HttpSettings;
  readonly jobs: JobsSettings;
}

export interface PlanOf {
  readonly http: HttpPlan;
  readonly jobs: JobsPlan;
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
};

/** The same schemas, for editors. */
export function experimentJsonSchema(): object {
  const forKind = (name: KindName): object => {
    const { $schema: _, ...schema } = z.toJSONSchema(READERS[name].schema, { io: 'input', target: 'draft-7' });
    return Object.fromEntries([
      ['if', { type: 'object', properties: { kind: { const: name } }, required: name === 'http' ? [] : ['kind'] }],
      ['then', { ...schema, required: READERS[name].required }],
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
