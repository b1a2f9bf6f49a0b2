import type { Kind } from '../kind.js';
import * as processRules from '../shared/process/findings/index.js';
import { placeholderNotices } from '../shared/process/placeholder-notices.js';
import { assessJobs } from './assess.js';
import * as itemRules from './findings/index.js';
import { JOBS_METRICS, JOBS_OUTCOMES } from './metrics.js';
import { type JobsPlan, jobsNeeds, jobsPlan } from './plan.js';
import { type JobsSettings, jobsSchema } from './schema.js';
import { startJobs } from './start.js';
import { jobsWorkItems } from './work-items.js';

export const jobs = {
  unit: {
    noun: 'item',
    label: { en: 'Items', tr: 'Öğeler' },
    total: 'items',
    active: 'at work',
    outcomes: JOBS_OUTCOMES,
  },
  metrics: JOBS_METRICS,
  rules: { ...processRules, ...itemRules },
  required: ['worker', 'enqueue', 'deadline'],
  schema: jobsSchema,
  plan: jobsPlan,
  notices: placeholderNotices,
  needs: jobsNeeds,
  start: startJobs,
  assess: assessJobs,
  workItems: jobsWorkItems,
} satisfies Kind<JobsSettings, JobsPlan>;
