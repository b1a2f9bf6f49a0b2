import type { History } from '../../../core/history/history.js';
import type { Metrics } from '../../../judge/metric.js';
import type { Rule } from '../../../judge/rule.js';
import type { Losses } from './losses.js';
import type { PROCESS_METRICS } from './metrics.js';
import type { ProcessPlan } from './plan.js';

export interface Evidence {
  readonly plan: ProcessPlan;
  readonly history: History;
  readonly losses: Losses;
  readonly metrics: Metrics<keyof typeof PROCESS_METRICS>;
}

export type ProcessRule = Rule<Evidence>;
