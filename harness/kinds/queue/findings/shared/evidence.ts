import type { History } from '../../../../core/history/history.js';
import { formatNumber, pluralise } from '../../../../core/primitives/format.js';
import type { Rule } from '../../../../judge/rule.js';
import type { QueueMetrics } from '../../metrics.js';
import type { QueuePlan } from '../../plan.js';

export type QueueRule = Rule<{ readonly plan: QueuePlan; readonly history: History; readonly metrics: QueueMetrics }>;

/** "3 of 50 messages (6.0%)". */
export function share(part: number, whole: number | null | undefined, noun: string): string {
  const percent = ((100 * part) / (whole ?? 0)).toFixed(1);
  return `${formatNumber(part)} of ${pluralise(whole ?? 0, noun)} (${percent === '0.0' ? 'under 0.1' : percent}%)`;
}

export const wasOrWere = (count: number): string => (count === 1 ? 'was' : 'were');
