import type { Moment } from '../history/events.js';
import type { World } from './world.js';

/** Looks at the worker, and records what was seen. */
export function recordSurvey(world: World, moment: Moment, done?: () => void): void {
  if (!world.survey) done?.();
  world.survey?.((seen) => {
    world.journal.record({ type: 'surveyed', atMs: world.clock.nowMs(), moment, ...seen });
    done?.();
  });
}
