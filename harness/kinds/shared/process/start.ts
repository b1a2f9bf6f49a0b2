import type { Ending } from '../../../history/events.js';
import { balance } from '../../../load/balancer.js';
import { RequestTracker } from '../../../load/request-tracker.js';
import type { RunContext } from '../../../load/run-context.js';
import { ReplicaSet } from '../../../supervisor/replica-set.js';
import { recordSurvey } from '../../../world/survey.js';
import type { World } from '../../../world/world.js';
import type { ProcessPlan } from './plan.js';

/** Spawns the replicas. */
export function startWorkers(world: World, plan: ProcessPlan): RunContext {
  const replicaSet = new ReplicaSet(world, plan, plan.load.length > 0);
  const route = plan.balanced ? balance(world, replicaSet, plan.supervisor.routingLagMs) : undefined;
  return { world, plan, replicaSet, tracker: new RequestTracker(world, route) };
}

/** Takes a last survey, then records the end. */
export function endRun(world: World, ending: Ending): void {
  recordSurvey(world, 'end', () => world.journal.record({ type: 'ended', atMs: world.clock.nowMs(), ...ending }));
}

export function endAtDeadline({ clock, journal }: World, afterMs: number): void {
  clock.after(afterMs, () => journal.record({ type: 'ended', atMs: clock.nowMs(), reason: 'deadline' }));
}
