import type { ProcessPlan } from '../experiment/experiment.js';
import { deadlineMs } from '../faults/deadline.js';
import { injectFault } from '../faults/inject.js';
import { balance } from '../load/balancer.js';
import { driveLoad } from '../load/drive.js';
import { closeIdleDuringStops } from '../load/release.js';
import type { RunContext } from '../load/rig.js';
import { RequestTracker } from '../load/traffic.js';
import { ReplicaSet } from '../supervisor/fleet.js';
import { recordSurvey } from '../world/survey.js';
import type { World } from '../world/world.js';
import { HttpRunEnd } from './finish-line.js';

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
