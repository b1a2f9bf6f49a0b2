import type { Cause } from '../../core/history/events.js';
import { isAccepted } from '../../core/history/status.js';
import { sendWithTimeout } from '../../core/world/send-with-timeout.js';
import { isServing, type Replica } from '../supervisor/replica-set.js';
import type { Phase } from './plan.js';
import type { Route } from './route.js';
import type { RunContext } from './run-context.js';

const WARM_UP_GAP_MS = 20;

/** Sends one request of a route, uncounted and whole. */
export function tryRoute(
  { session }: RunContext,
  { world }: Replica,
  route: Route,
  timeoutMs: number,
  done: (result: 'ok' | 'unsendable' | number | Cause) => void,
): void {
  const { method, path, headers, body } = session.filler(route)(0).request;
  sendWithTimeout(world, { method, path, headers, body, connections: 'fresh' }, timeoutMs, {
    ended(end) {
      if ('unsendable' in end) done('unsendable');
      else done('cause' in end ? end.cause : isAccepted(route, end.status) ? 'ok' : end.status);
    },
  });
}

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
        result === 'ok' ? done() : world.clock.after(WARM_UP_GAP_MS, tryOnce),
      );
  };
  tryOnce();
}
