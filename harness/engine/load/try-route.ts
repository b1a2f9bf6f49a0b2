import { isServing, type Replica } from '../supervisor/replica-set.js';
import { tryFlow } from './flows/try-flow.js';
import type { Phase } from './plan.js';
import type { Route } from './route.js';
import type { RunContext } from './run-context.js';
import { type TryResult, tryRequest } from './try-request.js';

const WARM_UP_GAP_MS = 20;

/** Sends one request of a route, uncounted and whole. A step comes after the earlier steps of its flow. */
export function tryRoute(
  context: RunContext,
  replica: Replica,
  route: Route,
  timeoutMs: number,
  done: (result: TryResult) => void,
): void {
  const flow = route.step && context.plan.load.find(({ routes }) => routes.includes(route));
  if (flow) tryFlow(context, replica, flow, (_, result) => done(result), route);
  else tryRequest(replica, route, context.session.filler(route)(0).request, timeoutMs, undefined, done);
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
