import { INSPECTED } from '../../judge/metric.js';
import type { Basis, Margin, Miss } from '../../judge/waiting.js';
import type { ItemResult } from './item-tracker.js';

/**
 * What a miss about items rests on. More time could only have finished more items, so a miss that unfinished items
 * explain has the margin of the deadline. With every item finished, wrong data has no such excuse.
 */
export function itemBasis(miss: Miss, outcomes: ReadonlyMap<ItemResult['outcome'], number>, deadline: Margin): Basis {
  if ('found' in miss) return ['item-lost', 'item-stuck', 'queue-blocked'].includes(miss.found) ? deadline : undefined;
  const { metric, value, limit, varies } = miss;
  if (varies) return undefined;
  if (['lost', 'stuck', 'failed'].includes(metric)) return value > limit ? deadline : undefined;
  const isAboutData = metric === 'completed' ? value < limit : metric.startsWith(INSPECTED) && !metric.endsWith('Ms');
  // When a cancellation comes decides how much was done before it.
  if (!isAboutData || outcomes.has('cancelled')) return undefined;
  // A system may go on working after its last item, so too little in its own view may be slowness too.
  const mayBeUnfinished =
    (['stuck', 'lost', 'failed'] as const).some((outcome) => outcomes.has(outcome)) ||
    (metric !== 'completed' && value < limit);
  return mayBeUnfinished ? deadline : 'order';
}
