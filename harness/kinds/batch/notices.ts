import type { History } from '../../core/history/history.js';
import { formatList } from '../../core/primitives/format.js';
import type { BatchPlan } from './plan.js';

/** What a pass does not show. */
export function gapsOf({ interrupt }: Pick<BatchPlan, 'interrupt'>, history: History): string[] {
  const rounds = history.all('round-ended');
  const whyNoSteps = [...history.all('ran-clean'), ...rounds].find((each) => each.whyNoSteps)?.whyNoSteps;
  const isByTime = interrupt === 'kill' && rounds.some(({ byTime, met }) => byTime && met);
  return [
    ...(isByTime ? [`a kill at each step, so the moments were spread over a clean run's length (${whyNoSteps ?? 'no step was seen'})`] : []),
    ...(history.all('compared')[0]?.notCompared ?? []).map((each) => `comparing ${each}`),
  ];
}

export function batchNotices(plan: BatchPlan, history: History): string[] {
  const { changedBySecondRun = [], leftovers = [] } = history.all('compared')[0] ?? {};
  return [
    ...(changedBySecondRun.length > 0
      ? [`a second clean run changes ${formatList(changedBySecondRun)}, so what two clean runs leave counts as right too`]
      : []),
    ...(leftovers.length > 0 ? [`an interruption left ${formatList(leftovers)} behind, which fails nothing`] : []),
    ...gapsOf(plan, history).map((gap) => `not tried: ${gap}`),
  ];
}
