import type { History } from '../../../../core/history/history.js';
import { formatNumber, pluralise } from '../../../../core/primitives/format.js';
import type { Rule } from '../../../../judge/rule.js';
import type { QueueMetrics } from '../../metrics.js';
import type { QueuePlan } from '../../plan.js';

export type QueueRule = Rule<{ readonly plan: QueuePlan; readonly history: History; readonly metrics: QueueMetrics }>;

export const share = (part: number, whole: number | null | undefined, noun: string): string =>
  `${formatNumber(part)} of ${pluralise(whole ?? 0, noun)} (${((100 * part) / (whole ?? 0)).toFixed(1)}%)`;
