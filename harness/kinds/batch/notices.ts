import type { History } from '../../core/history/history.js';
import { formatList } from '../../core/primitives/format.js';
import type { BatchPlan } from './plan.js';

export function momentsNotTried(history: History): string[] {
  const rounds = history.all('round-ended');
  if (!rounds.some(({ byTime, met }) => byTime && met)) return [];
  const why = [...history.all('ran-clean'), ...rounds].find((each) => each.whyNoSteps)?.whyNoSteps ?? 'no step was met';
  return [`a kill at the command's steps (${why}). The moments were spread over the length of a clean run instead`];
}

export const resultsNotCompared = (history: History): string[] =>
  (history.all('compared')[0]?.notCompared ?? []).map((each) => `comparing ${each}`);

export function batchNotices(plan: BatchPlan, history: History): string[] {
  const { changedBySecondRun = [], leftovers = [], doubts = [] } = history.all('compared')[0] ?? {};
  return [
    ...(changedBySecondRun.length > 0
      ? [
          `a second clean run changes ${formatList(changedBySecondRun)}, so what two clean runs leave counts as right too`,
        ]
      : []),
    ...(leftovers.length > 0 ? [`an interruption left ${formatList(leftovers)} behind, which fails nothing`] : []),
    ...doubts.map(
      (seen) => `after an interruption ${seen}. That is right for a count of one run's work, and wrong for a total`,
    ),
    ...[...(plan.interrupt === 'kill' ? momentsNotTried(history) : []), ...resultsNotCompared(history)].map(
      (gap) => `not tried: ${gap}`,
    ),
  ];
}
