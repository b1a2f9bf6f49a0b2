import { group } from 'd3-array';
import type { Moment, Stage, Survey } from '../history/events.js';
import type { World } from './world.js';

/** Records a survey of the worker's processes and requests, if the world takes surveys. */
export function recordSurvey(world: World, moment: Moment, done?: () => void): void {
  if (!world.survey) done?.();
  world.survey?.((seen) => {
    world.journal.record({ type: 'surveyed', atMs: world.clock.nowMs(), moment, ...seen });
    done?.();
  });
}

export function idsByStage(requests: readonly { readonly id: number; readonly stage: Stage }[]): Survey['stages'] {
  const groups = [...group(requests, ({ stage }) => stage)];
  return Object.fromEntries(groups.map(([stage, members]) => [stage, members.map(({ id }) => id)]));
}
