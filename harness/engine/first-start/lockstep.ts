import type { Cancellable } from '../../core/world/clock.js';
import type { Hold } from '../../core/world/steps.js';
import type { World } from '../../core/world/world.js';

/** A copy that lags by this long is waiting for the other, as for a lock, or has taken another way. */
const LONGEST_LAG_MS = 200;

/**
 * Holds each exchange with a service until a second one has come, so that two copies take their steps side by side however
 * the machine schedules them. The first waits for up to `firstWaitMs`. Ends at the first that waits in vain.
 */
export function keepInLockstep({ journal, clock, steps }: World, firstWaitMs: number): void {
  let waiting: { readonly hold: Hold; readonly timer: Cancellable } | undefined;
  let waitMs = firstWaitMs;
  const release = (): void => {
    const { hold, timer } = waiting ?? {};
    waiting = undefined;
    timer?.cancel();
    hold?.release();
  };
  const end = (): void => {
    stopListening();
    release();
  };
  const arrive = (hold: Hold): void => {
    if (waiting) {
      release();
      hold.release();
    } else waiting = { hold, timer: clock.after(waitMs, end) };
    waitMs = LONGEST_LAG_MS;
  };
  const stopListening = journal.on('step', () => steps?.hold('before', arrive));
  journal.on('copy-tried', end);
}
