import type { History } from '../../core/history/history.js';
import { LazyList } from '../../core/primitives/lazy-list.js';
import type { WorkItem, WorkItems } from '../work-items.js';
import type { BatchPlan } from './plan.js';
import { type RoundResult, roundResults } from './results.js';

export function batchWorkItems(_: BatchPlan, history: History): WorkItems<WorkItem & { readonly result: RoundResult }> {
  return {
    all: LazyList.of(roundResults(history)).map((result) => {
      const { round: id, beganMs, atMs: endedMs, outcome } = result;
      return { id, plannedMs: beganMs, writtenMs: beganMs, endedMs, outcome, result };
    }),
    detailOf: ({ result: { moment, failure, differences } }) => ({
      how: [moment, failure ?? differences].flat().join('; '),
    }),
  };
}
