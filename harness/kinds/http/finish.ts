import { recordSurvey } from '../../core/world/survey.js';
import type { Invariants } from '../../engine/audit/invariants/try-invariants.js';
import { prepareAudit } from '../../engine/audit/run-audit.js';
import { watchRecovery } from '../../engine/load/recovery.js';
import type { RunContext } from '../../engine/load/run-context.js';
import { recordEnd } from '../shared/record-end.js';
import type { HttpPlan } from './plan.js';
import { probeProtocols } from './probe-protocols.js';

/** Returns what to do once the load and the faults are over: await recovery, survey, audit, and try the invariants. */
export function finisher(context: RunContext, plan: HttpPlan, invariants: Invariants): () => void {
  const { world } = context;
  const recovery =
    plan.serviceFaults.count > 0
      ? watchRecovery(
          context,
          plan.faults.some(({ trigger }) => trigger.on === 'beforeStart'),
        )
      : undefined;
  const runAudit = plan.audit && prepareAudit(context, plan.audit);
  const end = (): void => recordEnd(world, { reason: 'complete' });
  const complete = (): void => invariants.tryAfterFaults(context, recovery ? () => recovery.compare(end) : end);
  const audit = runAudit ? () => runAudit(complete) : complete;
  let lostBeforeFaults = false;
  let faultFired = false;
  world.journal.on('fault-fired', () => {
    faultFired = true;
  });
  for (const type of ['rejected', 'dropped'] as const)
    world.journal.on(type, () => {
      lostBeforeFaults ||= !faultFired;
    });
  const finish = (): void => {
    world.disk?.endWork();
    recordSurvey(world, 'end', lostBeforeFaults ? () => probeProtocols(context, audit) : audit);
  };
  return recovery ? () => recovery.await(finish) : finish;
}
