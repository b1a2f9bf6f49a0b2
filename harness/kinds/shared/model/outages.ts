import type { Span } from '../../../core/primitives/span.js';
import type { ModelWorld } from '../../../core/world/world.js';

/** Schedules the outages, which may overlap, and returns a function that says whether an outage is under way. */
export function scheduleOutages(
  { clock, journal }: ModelWorld,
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
