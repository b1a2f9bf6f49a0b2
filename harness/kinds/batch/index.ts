import type { Kind } from '../kind.js';
import { placeholderNotices } from '../shared/process/placeholder-notices.js';
import { assessBatch } from './assess.js';
import * as rules from './findings/index.js';
import { BATCH_METRICS, BATCH_OUTCOMES } from './metrics.js';
import { type BatchPlan, batchNeeds, batchPlan } from './plan.js';
import { exitsOfNote } from './results.js';
import { type BatchSettings, batchSchema } from './schema.js';
import { startBatch } from './start.js';
import { batchWorkItems } from './work-items.js';

export const batch = {
  unit: {
    noun: 'round',
    label: { en: 'Rounds', tr: 'Turlar' },
    total: 'rounds',
    active: 'under way',
    outcomes: BATCH_OUTCOMES,
  },
  metrics: BATCH_METRICS,
  rules: { ...rules },
  required: ['worker'],
  schema: batchSchema,
  plan: batchPlan,
  notices: placeholderNotices,
  needs: batchNeeds,
  start: startBatch,
  assess: assessBatch,
  exitsOfNote,
  workItems: batchWorkItems,
} satisfies Kind<BatchSettings, BatchPlan>;
