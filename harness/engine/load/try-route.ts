import type { Replica } from '../supervisor/replica-set.js';
import { tryFlow } from './flows/try-flow.js';
import { phaseOf } from './plan.js';
import type { Route } from './route.js';
import type { RunContext } from './run-context.js';
import { type TryResult, tryRequest } from './try-request.js';

/** Sends one request of a route, uncounted and whole. A step comes after the earlier steps of its flow. */
export function tryRoute(
  context: RunContext,
  replica: Replica,
  route: Route,
  timeoutMs: number,
  done: (result: TryResult) => void,
): void {
  const flow = route.step && phaseOf(context.plan.load, route);
  if (flow) tryFlow(context, replica, flow, (_, result) => done(result), route);
  else tryRequest(replica, route, context.session.filler(route)(0).request, timeoutMs, undefined, done);
}
