import { isServing } from '../supervisor/replica-set.js';
import type { Phase } from './plan.js';
import type { RunContext } from './run-context.js';
import { tryRoute } from './try-route.js';

const GAP_MS = 20;

/** Waits until the phase's first route answers. After `warmUpMs` the phase begins anyway, and shows the failure. */
export function warmUp(
  context: RunContext,
  { routes: [route], timeoutMs, warmUpMs = 0 }: Phase,
  done: () => void,
): void {
  const { world, replicaSet } = context;
  const giveUpMs = world.clock.nowMs() + warmUpMs;
  const tryOnce = (): void => {
    const replica = replicaSet.live.find(isServing);
    if (!route || !replica || world.clock.nowMs() >= giveUpMs) done();
    else
      tryRoute(context, replica, route, timeoutMs, (result) =>
        result === 'ok' ? done() : world.clock.after(GAP_MS, tryOnce),
      );
  };
  tryOnce();
}
