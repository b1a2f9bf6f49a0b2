import { prepareAudit } from '../../audit/run-audit.js';
import type { YamlSource } from '../../config/yaml-source.js';
import { injectFault } from '../../faults/inject.js';
import { closeIdleDuringStops } from '../../load/close-idle.js';
import { driveLoad } from '../../load/drive.js';
import { watchRecovery } from '../../load/recovery.js';
import type { RunContext } from '../../load/run-context.js';
import { recordSurvey } from '../../world/survey.js';
import type { World } from '../../world/world.js';
import { deadlineMs } from '../shared/process/deadline.js';
import { endAtDeadline, endRun, prepareRun, startWorkers } from '../shared/process/start.js';
import type { HttpPlan } from './plan.js';
import { HttpRunEnd } from './run-end.js';

/** Starts the services, the replicas, the faults and the load. Runs the audit at the end. */
export function startHttp(world: World, plan: HttpPlan, source: Pick<YamlSource, 'placeOf'>): void {
  prepareRun(world, plan, source, (prepared) => {
    const context = startWorkers(prepared, plan);
    const runEnd = new HttpRunEnd(world, context.replicaSet, finisher(context, plan));
    for (const [index, fault] of plan.faults.entries()) injectFault(context, fault, index, runEnd);
    closeIdleDuringStops(context);
    driveLoad(context, (reason) => (reason === 'settled' ? runEnd.settleLoad() : endRun(world, { reason })));
  });
  const auditMs = plan.audit && plan.deadlineMs === undefined ? plan.audit.withinMs + plan.audit.timeoutMs : 0;
  endAtDeadline(world, deadlineMs(plan) + auditMs);
}

/** Returns what to do once the load and the faults are over. */
function finisher(context: RunContext, plan: HttpPlan): () => void {
  const { world } = context;
  const awaitRecovery = plan.faults.some(({ service }) => service !== undefined) ? watchRecovery(context) : undefined;
  const runAudit = plan.audit && prepareAudit(context, plan.audit);
  const complete = (): void => world.journal.record({ type: 'ended', atMs: world.clock.nowMs(), reason: 'complete' });
  const finish = (): void => recordSurvey(world, 'end', runAudit ? () => runAudit(complete) : complete);
  return awaitRecovery ? () => awaitRecovery(finish) : finish;
}
