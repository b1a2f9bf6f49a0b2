import { onAnySignal } from '../services/signals.js';
import type { RunContext } from './run-context.js';

/** For `holdUntilSignal`, with which a request is still open at a signal however late that comes. */
export function completeHeldBackAfterSignals({ world, plan, replicaSet }: RunContext): void {
  const complete = (): void => {
    for (const replica of replicaSet.all) replica.world.transport.completeHeldBack?.(Infinity);
  };
  let signals = 0;
  onAnySignal(world, () => {
    signals++;
    for (const { completion } of plan.load)
      if (completion?.signals === signals) world.clock.after(completion.afterMs, complete);
  });
}
