import { groups, sort } from 'd3-array';
import type { CheckTarget } from './check-target.js';
import type { Drill } from './drill.js';
import type { DrillResult } from './drill-result.js';

/** An option to add to the next check. */
export interface Suggestion {
  /** As it is typed in a shell. */
  readonly option: string;
  /** The drills that it adds, or lets show more. */
  readonly drills: readonly string[];
  readonly tries: string;
}

const MOST_SUGGESTIONS = 2;

/** The options that would add the most drills. While the control fails, no option would add any. */
export function suggestions(all: readonly Drill[], target: CheckTarget, results: readonly DrillResult[]): Suggestion[] {
  const [control] = results;
  if (!control || !('run' in control) || control.drill.rulesOut?.(control.drill, control)) return [];
  const offers = all.flatMap((drill) => {
    const offer = drill.unfitFor?.(target)
      ? undefined
      : (drill.suggests?.(target, control.run.history) ?? example(drill, target));
    return offer ? { ...offer, name: drill.name } : [];
  });
  const byOption = groups(offers, ({ option }) => option).map(([option, same]) => ({
    option,
    drills: same.map(({ name }) => name),
    tries: [...new Set(same.map(({ tries }) => tries))].join('; '),
  }));
  return sort(byOption, ({ drills }) => -drills.length).slice(0, MOST_SUGGESTIONS);
}

function example({ option }: Drill, target: CheckTarget): Omit<Suggestion, 'drills'> | undefined {
  const isOpen = option?.given(target) === undefined && !option?.unavailable?.(target);
  return isOpen && option?.example ? { option: option.example, tries: option.tries } : undefined;
}
