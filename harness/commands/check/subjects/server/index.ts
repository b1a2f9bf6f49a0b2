import { runtimeIn } from '../../../../core/history/generation.js';
import { BATCH_OPTIONS } from '../../../../kinds/shared/check-options.js';
import { isDisturbed } from '../../run-outcome.js';
import type { Subject } from '../../subject.js';
import { buildDrill, type DrillSpec } from './build-drill.js';
import { SERVER_DRILLS } from './drills/index.js';
import type { ServerTarget } from './server-target.js';
import { ASSUMED_TIMINGS, type ServerTimings } from './server-timings.js';
import { SLOW_ROUTE_MS, slowRouteAdvice } from './slow-routes.js';
import { targetOf } from './target-of.js';

export const server: Subject<ServerTarget, ServerTimings, DrillSpec> = {
  kind: 'http',
  noun: 'a server',
  takes: (option) => option !== 'failItem' && !BATCH_OPTIONS.includes(option),
  drills: SERVER_DRILLS,
  assumedTimings: ASSUMED_TIMINGS,
  targetOf,
  build: buildDrill,
  notTried: ({ base }) =>
    base?.otherRoutes.length ? [`the other routes of the mix (${base.otherRoutes.join(', ')})`] : [],
  // A busy machine that made one drill miss says nothing about the route.
  timingsAfter: ({ timings }, { aim }) => (timings.byEvents ? { ...timings, aim } : timings),
  // On a busy machine, the reason has said what to do.
  adviceOnNoWork: (run) =>
    run.policy.drill?.hasSlowRoute && isDisturbed(run) ? undefined : slowRouteAdvice(runtimeIn(run.history)),
  contextOf: ({ workMs }) => ({ hasSlowRoute: workMs >= SLOW_ROUTE_MS }),
};
