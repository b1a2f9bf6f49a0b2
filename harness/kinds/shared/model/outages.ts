import type { Span } from '../../../history/generation.js';
import type { VirtualTime } from '../../../simulated/virtual-time.js';

/** Plays the outages, which may overlap, and returns the function that says whether one is going on. */
export function scheduleOutages(
  { clock, journal }: VirtualTime,
  outages: readonly Span[],
  over: () => void,
): () => boolean {
  const isDown = (): boolean => outages.some(({ fromMs, toMs }) => fromMs <= clock.nowMs() && clock.nowMs() < toMs);
  for (const { fromMs, toMs } of outages) {
    clock.at(fromMs, () => journal.record({ type: 'outage', atMs: clock.nowMs(), forMs: toMs - clock.nowMs() }));
    clock.at(toMs, () => isDown() || over());
  }
  return isDown;
}
