import './events.js';
import type { Kind } from '../kind.js';
import { assessQueue } from './assess.js';
import { QUEUE_RULES } from './findings/index.js';
import { QUEUE_METRICS, QUEUE_OUTCOMES } from './metrics.js';
import { type QueuePlan, queuePlan } from './plan.js';
import { type QueueSettings, queueSchema } from './schema.js';
import { startQueue } from './start.js';
import { queueWorkItems } from './work-items.js';

export const queue = {
  unit: {
    noun: 'message',
    label: { en: 'Messages', tr: 'İletiler' },
    total: 'messages',
    active: 'backlog',
    outcomes: QUEUE_OUTCOMES,
  },
  metrics: QUEUE_METRICS,
  rules: QUEUE_RULES,
  required: ['sites'],
  schema: queueSchema,
  plan: queuePlan,
  start: startQueue,
  assess: assessQueue,
  workItems: queueWorkItems,
} satisfies Kind<QueueSettings, QueuePlan>;
