import type { History } from '../../core/history/history.js';
import { pluralise } from '../../core/primitives/format.js';
import { LazyList } from '../../core/primitives/lazy-list.js';
import type { WorkItem, WorkItems } from '../work-items.js';
import { disruptionsIn, firstBetween } from './disruptions.js';
import { type ItemResult, itemResults, timesOf } from './item-tracker.js';
import type { JobsPlan } from './plan.js';

/** An item runs from its first start to the line that decided its outcome, or to the end of the run. */
export function jobsWorkItems(plan: JobsPlan, history: History): WorkItems<WorkItem & { readonly result: ItemResult }> {
  const plannedMs = history.all('phase-began')[0]?.atMs;
  const disruptions = disruptionsIn(history);
  const workItemOf = (result: ItemResult, index: number): WorkItem & { readonly result: ItemResult } => {
    const endedMs = result.lines.findLast(
      ({ verb }) => verb === (result.outcome === 'failed' || result.outcome === 'cancelled' ? result.outcome : 'done'),
    )?.atMs;
    return {
      id: index + 1,
      plannedMs: plannedMs ?? 0,
      writtenMs: timesOf(result, 'start')[0],
      endedMs: endedMs ?? history.endMs,
      outcome: result.outcome,
      result,
    };
  };
  return {
    all: LazyList.of(plannedMs === undefined ? [] : itemResults(plan, history)).map(workItemOf),
    detailOf({ result, writtenMs = Infinity, endedMs }) {
      const startsMs = timesOf(result, 'start');
      const untroubled = result.outcome === 'completed' && startsMs.length <= 1;
      const disruption = untroubled ? undefined : firstBetween(disruptions, writtenMs, endedMs);
      return {
        name: result.id,
        how: `${pluralise(startsMs.length, 'start')}, ${timesOf(result, 'done').length} done`,
        why: disruption && `and under way when ${disruption.what}`,
        startsMs: startsMs.slice(0, 20),
      };
    },
  };
}
