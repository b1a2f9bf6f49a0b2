import type { Kind } from '../kind.js';
import { placeholderNotices } from '../shared/process/placeholder-notices.js';
import { assessHttp } from './assess.js';
import { plainLoadNotices } from './check-placeholders.js';
import * as httpRules from './findings/index.js';
import { HTTP_METRICS } from './metrics.js';
import { type HttpPlan, httpNeeds, httpPlan } from './plan.js';
import { type HttpSettings, httpSchema } from './schema.js';
import { startHttp } from './start.js';
import { httpWorkItems } from './work-items.js';

export const http = {
  unit: {
    noun: 'request',
    label: { en: 'Requests', tr: 'İstekler' },
    total: 'sent',
    active: 'in flight',
    outcomes: { answered: 'answered', rejected: 'rejected', dropped: 'dropped' },
  },
  metrics: HTTP_METRICS,
  rules: { ...httpRules },
  required: ['worker', 'load'],
  schema: httpSchema,
  plan: httpPlan,
  notices: (settings) => [...placeholderNotices(settings), ...plainLoadNotices(settings)],
  needs: httpNeeds,
  start: startHttp,
  assess: assessHttp,
  workItems: httpWorkItems,
} satisfies Kind<HttpSettings, HttpPlan>;
