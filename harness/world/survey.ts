import type { Moment } from '../history/events.js';
import type { World } from './world.js';

/** Looks at the worker, and records what was seen. */
export function survey(world: World, moment: Moment, done?: () => void): void {
  if (!world.look) done?.();
  world.look?.((seen) => {
    world.journal.record({ type: 'surveyed', atMs: world.clock.nowMs(), moment, ...seen });
    done?.();
  });
}
