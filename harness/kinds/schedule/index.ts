import './events.js';
import type { Kind } from '../kind.js';
import { assessSchedule } from './assess.js';
import { SCHEDULE_RULES } from './findings/index.js';
import { SCHEDULE_METRICS, SCHEDULE_OUTCOMES } from './metrics.js';
import { type SchedulePlan, schedulePlan } from './plan.js';
import { type ScheduleSettings, scheduleSchema } from './schema.js';
import { startSchedule } from './start.js';
import { scheduleWorkItems } from './work-items.js';

export const schedule = {
  unit: {
    noun: 'run',
    label: { en: 'Runs', tr: 'Koşumlar' },
    total: 'runs',
    active: 'due',
    outcomes: SCHEDULE_OUTCOMES,
  },
  metrics: SCHEDULE_METRICS,
  rules: SCHEDULE_RULES,
  required: ['sites', 'year', 'schedule'],
  schema: scheduleSchema,
  plan: schedulePlan,
  start: startSchedule,
  assess: assessSchedule,
  workItems: scheduleWorkItems,
} satisfies Kind<ScheduleSettings, SchedulePlan>;
