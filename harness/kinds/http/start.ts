import type { ProcessPlan } from '../../experiment/experiment.js';
import { injectFault } from '../../faults/inject.js';
import { balance } from '../../load/balancer.js';
import { closeIdleDuringStops } from '../../load/close-idle.js';
import { driveLoad } from '../../load/drive.js';
import { RequestTracker } from '../../load/request-tracker.js';
import type { RunContext } from '../../load/run-context.js';
import { ReplicaSet } from '../../supervisor/replica-set.js';
import { recordSurvey } from '../../world/survey.js';
import type { World } from '../../world/world.js';
import { deadlineMs } from '../shared/process/deadline.js';
import { HttpRunEnd } from './run-end.js';

/** Sets an experiment going in a world. It is over when the journal records `ended`. */
export function startHttp(world: World, plan: ProcessPlan): void {
  const { clock, journal } = world;
  const end = (reason: 'complete' | 'never-ready'): void => {
    recordSurvey(world, 'end', () => journal.record({ type: 'ended', atMs: clock.nowMs(), reason }));
  };

  const replicaSet = new ReplicaSet(world, plan);
  const route = plan.balanced ? balance(world, replicaSet, plan.supervisor.routingLagMs) : undefined;
  const context: RunContext = { world, plan, replicaSet, tracker: new RequestTracker(world, route) };
  const runEnd = new HttpRunEnd(world, replicaSet, () => end('complete'));

  for (const [index, fault] of plan.faults.entries()) injectFault(context, fault, index, runEnd);
  closeIdleDuringStops(context);
  driveLoad(context, (load) => (load === 'settled' ? runEnd.settleLoad() : end(load)));
  clock.after(deadlineMs(plan), () => journal.record({ type: 'ended', atMs: clock.nowMs(), reason: 'deadline' }));
}
