import { group } from 'd3-array';
import type { Moment, Stage, Survey } from '../history/events.js';
import { recordNow } from './record-now.js';
import type { World } from './world.js';

const offered = new WeakMap<World, Survey | undefined>();

/** Has `recordSurvey` use one that was just taken, until the offer is withdrawn. */
export const offerSurvey = (world: World, survey: Survey | undefined): unknown => offered.set(world, survey);

/** Records a survey of the worker's processes and requests, if the world takes surveys. */
export function recordSurvey(world: World, moment: Moment, done?: () => void): void {
  const record = (seen: Survey): void => {
    recordNow(world, 'surveyed', { moment, ...seen });
    done?.();
  };
  const fresh = offered.get(world);
  if (fresh) record(fresh);
  else if (world.survey) world.survey(record);
  else done?.();
}

export function idsByStage(requests: readonly { readonly id: number; readonly stage: Stage }[]): Survey['stages'] {
  const groups = [...group(requests, ({ stage }) => stage)];
  return Object.fromEntries(groups.map(([stage, members]) => [stage, members.map(({ id }) => id)]));
}
