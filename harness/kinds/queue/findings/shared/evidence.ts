import type { History } from '../../../../history/history.js';
import type { Rule } from '../../../../judge/rule.js';
import { formatNumber, pluralise } from '../../../../primitives/format.js';
import type { QueueMetrics } from '../../metrics.js';
import type { QueuePlan } from '../../plan.js';

export type QueueRule = Rule<{ readonly plan: QueuePlan; readonly history: History; readonly metrics: QueueMetrics }>;

export const share = (part: number, whole: number | null | undefined, noun: string): string =>
  `${formatNumber(part)} of ${pluralise(whole ?? 0, noun)} (${((100 * part) / (whole ?? 0)).toFixed(1)}%)`;
