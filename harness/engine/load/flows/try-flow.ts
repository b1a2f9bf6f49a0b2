import type { Replica } from '../../supervisor/replica-set.js';
import { CollectedResponse } from '../keep/response.js';
import type { Phase } from '../plan.js';
import type { Route } from '../route.js';
import type { RunContext } from '../run-context.js';
import type { ConfirmedWrite } from '../session.js';
import { type TryResult, tryRequest } from '../try-request.js';
import { flowsOf } from './flow.js';

/** Sends a flow's steps, uncounted and without pauses, as far as `last`. Gives the writes that were answered. */
export function tryFlow(
  context: RunContext,
  replica: Replica,
  { routes, requests, timeoutMs }: Phase,
  done: (writes: readonly ConfirmedWrite[], result: TryResult) => void,
  last: Route | undefined = routes.at(-1),
): void {
  // No flow of the load has had such a number.
  const flow = flowsOf(context, routes)(requests + ++context.session.tries);
  const writes: ConfirmedWrite[] = [];
  const send = (index: number): void => {
    const route = routes[index] as Route;
    const { request, write } = flow.request(route);
    const response = new CollectedResponse(request.path);
    tryRequest(replica, route, request, timeoutMs, response.reader, (result) => {
      flow.takeCookies(response);
      if (result !== 'ok') return done(writes, result);
      if (flow.keep(route, response)) return done(writes, route === last ? 'ok' : 'unsendable');
      if (write !== undefined) {
        const confirmed = flow.confirmed(route, write);
        writes.push(confirmed);
        context.session.confirm(confirmed, 'tried');
      }
      return route === last ? done(writes, 'ok') : send(index + 1);
    });
  };
  send(0);
}
