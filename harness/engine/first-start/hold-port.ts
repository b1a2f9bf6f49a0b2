import { BIND_ERROR } from '../../core/history/bind-error.js';
import type { EventFields } from '../../core/history/events.js';
import { recordNow } from '../../core/world/record-now.js';
import type { World } from '../../core/world/world.js';

/** Lets go of the port as soon as the worker is seen to have met it, and calls `done`. */
export function releaseOnceMet(world: World, longestMs: number, done: () => void): void {
  let released = false;
  const release = (after: EventFields['port-released']['after']): void => {
    if (released) return;
    released = true;
    world.startHost?.releasePort();
    recordNow(world, 'port-released', { after });
    done();
  };
  world.journal.on('exited', () => release('exit'));
  world.journal.on(
    'logged',
    ({ generation, line }) => generation > 0 && BIND_ERROR.test(line) && release('bind-error'),
  );
  world.clock.after(longestMs, () => release('time'));
}
