import type { Waiters } from '../primitives/waiters.js';
import type { Clock } from './clock.js';

/** As `waiters.when`, but calls `action` after `waitMs` even if `holds` is still false. */
export function waitAtMost(
  clock: Clock,
  waitMs: number,
  waiters: Waiters,
  holds: () => boolean,
  action: () => void,
): void {
  let isLate = false;
  const timer = clock.after(waitMs, () => {
    isLate = true;
    waiters.notifyWaiters();
  });
  waiters.when(
    () => isLate || holds(),
    () => {
      timer.cancel();
      action();
    },
  );
}
