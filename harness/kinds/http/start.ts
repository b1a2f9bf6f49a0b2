import { injectFault } from '../../faults/inject.js';
import { closeIdleDuringStops } from '../../load/close-idle.js';
import { driveLoad } from '../../load/drive.js';
import type { World } from '../../world/world.js';
import { deadlineMs } from '../shared/process/deadline.js';
import type { ProcessPlan } from '../shared/process/plan.js';
import { endAtDeadline, endRun, startWorkers } from '../shared/process/start.js';
import { HttpRunEnd } from './run-end.js';

/** Starts the replicas, the faults and the load. */
export function startHttp(world: World, plan: ProcessPlan): void {
  const context = startWorkers(world, plan);
  const runEnd = new HttpRunEnd(world, context.replicaSet, () => endRun(world, { reason: 'complete' }));
  for (const [index, fault] of plan.faults.entries()) injectFault(context, fault, index, runEnd);
  closeIdleDuringStops(context);
  driveLoad(context, (reason) => (reason === 'settled' ? runEnd.settleLoad() : endRun(world, { reason })));
  endAtDeadline(world, deadlineMs(plan));
}
