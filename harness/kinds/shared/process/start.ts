import { problemAt } from '../../../core/config/problems.js';
import type { YamlSource } from '../../../core/config/yaml-source.js';
import type { Ending } from '../../../core/history/events.js';
import { describeProblem } from '../../../core/primitives/bad-input.js';
import { recordSurvey } from '../../../core/world/survey.js';
import type { World } from '../../../core/world/world.js';
import { balance, unlessUnready } from '../../../engine/load/balancer.js';
import { ItemsInProgress } from '../../../engine/load/items-in-progress.js';
import { RequestTracker } from '../../../engine/load/request-tracker.js';
import type { RunContext } from '../../../engine/load/run-context.js';
import { Session } from '../../../engine/load/session.js';
import type { Refuse } from '../../../engine/services/service-set.js';
import { ServiceSet } from '../../../engine/services/service-set.js';
import { ReplicaSet } from '../../../engine/supervisor/replica-set.js';
import { recordEnd } from '../record-end.js';
import type { ProcessPlan } from './plan.js';

/** A run whose services are ready and prepared. */
export type Prepared = Pick<RunContext, 'world' | 'services' | 'refuse'>;

/** Starts the services, and runs `prepare`. */
export function prepareRun(
  world: World,
  plan: ProcessPlan,
  source: Pick<YamlSource, 'placeOf'>,
  done: (prepared: Prepared) => void,
): void {
  const refuse: Refuse = (path, message) =>
    endRun(world, {
      reason: 'bad-input',
      detail: describeProblem(problemAt(source, path, message)),
      service: path[0] === 'services' ? String(path[1]) : undefined,
    });
  const services = new ServiceSet(world, plan, refuse);
  services.start(() => done({ world, services, refuse }));
}

/** Spawns the replicas. */
export function startWorkers(prepared: Prepared, plan: ProcessPlan): RunContext {
  const { world } = prepared;
  const launchedMs = plan.services.length + plan.invariants.length > 0 || plan.prepare ? world.clock.nowMs() : 0;
  const replicaSet = new ReplicaSet(world, plan, plan.load.length > 0);
  const { routingLagMs, readiness } = plan.supervisor;
  const balancer = plan.balanced ? balance(world, replicaSet, routingLagMs) : readiness && unlessUnready(replicaSet);
  return {
    ...prepared,
    plan,
    replicaSet,
    launchedMs,
    faults: { underWay: 0 },
    items: new ItemsInProgress(world),
    session: new Session(world),
    tracker: new RequestTracker(world, balancer),
  };
}

/** Takes a last survey, then records the end. */
export function endRun(world: World, ending: Ending): void {
  recordSurvey(world, 'end', () => recordEnd(world, ending));
}

export function endAtDeadline(world: World, afterMs: number): void {
  world.clock.after(afterMs, () => recordEnd(world, { reason: 'deadline' }));
}
