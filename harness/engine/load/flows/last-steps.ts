/** A phase with `lastStepOnly`: its flows are taken to their last step beforehand, and only that step is load. */

import { isServing } from '../../supervisor/replica-set.js';
import { CollectedResponse } from '../keep/response.js';
import type { Phase } from '../plan.js';
import type { Route } from '../route.js';
import type { RunContext } from '../run-context.js';
import { tryRequest } from '../try-request.js';
import { type Flow, flowsOf } from './flow.js';

/** A flow, and the index of the step that it is to send. That is not the last if an earlier one has failed. */
export interface PreparedFlow {
  readonly flow: Flow;
  readonly index: number;
}

/** Few enough for a server with a small backlog. */
const MOST_AT_ONCE = 4;

/** Sends the earlier steps uncounted, with their pauses. A follow-up needs a flow of its own. */
export function prepareFlows(context: RunContext, phase: Phase, done: (flows: PreparedFlow[]) => void): void {
  const { world, replicaSet } = context;
  const begin = flowsOf(context, phase.routes);
  const count = phase.requests * (phase.followUp ? 2 : 1);
  const prepared: PreparedFlow[] = [];
  const waiting: PreparedFlow[] = [];
  let open = 0;

  const finish = (each: PreparedFlow): void => {
    if (prepared.push(each) === count) done(prepared);
  };
  const reach = (next: PreparedFlow): void => {
    world.clock.after(phase.routes[next.index]?.step?.pauseMs ?? 0, () => {
      if (next.index === phase.routes.length - 1) finish(next);
      else waiting.push(next);
      sendWaiting();
    });
  };
  const sendWaiting = (): void => {
    while (open < MOST_AT_ONCE && waiting.length > 0) send(waiting.pop() as PreparedFlow);
  };
  const send = ({ flow, index }: PreparedFlow): void => {
    const replica = replicaSet.live.find(isServing);
    if (!replica) {
      finish({ flow, index });
      return;
    }
    const route = phase.routes[index] as Route;
    const { request } = flow.request(route);
    const response = new CollectedResponse(request.path);
    open++;
    tryRequest(replica, route, request, phase.timeoutMs, response.reader, (result) => {
      open--;
      flow.takeCookies(response);
      if (result === 'ok' && !flow.keep(route, response)) reach({ flow, index: index + 1 });
      else finish({ flow, index });
      sendWaiting();
    });
  };
  for (let n = 1; n <= count; n++) reach({ flow: begin(n), index: 0 });
}
