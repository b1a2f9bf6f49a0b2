import type { YamlSource } from '../../core/config/yaml-source.js';
import { recordSurvey } from '../../core/world/survey.js';
import type { World } from '../../core/world/world.js';
import { Invariants } from '../../engine/audit/invariants/try-invariants.js';
import { injectFault } from '../../engine/faults/inject.js';
import { stopLateServices } from '../../engine/faults/late-services.js';
import { beforeFirstStart, longestFirstStartMs, seeFirstStartThrough } from '../../engine/first-start/first-start.js';
import { closeIdleDuringStops } from '../../engine/load/close-idle.js';
import { completeHeldBackAfterSignals } from '../../engine/load/complete-held-back.js';
import { driveLoad } from '../../engine/load/drive.js';
import { longestStopMs } from '../../engine/supervisor/stop.js';
import { deadlineMs } from '../shared/process/deadline.js';
import { endAtDeadline, endRun, type Prepared, prepareRun, startWorkers } from '../shared/process/start.js';
import { recordEnd } from '../shared/record-end.js';
import { finisher } from './finish.js';
import type { HttpPlan } from './plan.js';
import { probeProtocols, refusingWithProtocol } from './probe-protocols.js';
import { HttpRunEnd } from './run-end.js';

/** Starts the services, the replicas, the faults and the load. Runs the audit and the invariants at the end. */
export function startHttp(world: World, plan: HttpPlan, source: Pick<YamlSource, 'placeOf'>): void {
  const invariants = new Invariants(world, plan.invariants);
  // Load that starts at the launch does not wait for a worker, so nothing else may.
  const startsAtLaunch = plan.load[0]?.start.on === 'launch';
  const startWork = (prepared: Prepared): void => {
    const context = startWorkers(prepared, plan);
    const runEnd = new HttpRunEnd(world, context.replicaSet, finisher(context, plan, invariants));
    for (const [index, fault] of plan.faults.entries()) injectFault(context, fault, index, runEnd);
    closeIdleDuringStops(context);
    completeHeldBackAfterSignals(context);
    const ofLoad = { ...context, refuse: refusingWithProtocol(context) };
    const beforeLoad = (then: () => void): void => invariants.tryBeforeLoad(ofLoad, then);
    const loadEnded = (reason: 'settled' | 'never-ready' | 'never-logged-in'): void => {
      context.tracker.settle();
      if (reason === 'settled') runEnd.settleLoad();
      else if (reason === 'never-logged-in') recordEnd(world, { reason: 'complete' });
      else recordSurvey(world, 'end', () => probeProtocols(context, () => recordEnd(world, { reason })));
    };
    seeFirstStartThrough(context, plan.firstStart, (isReady) =>
      isReady
        ? driveLoad(ofLoad, loadEnded, plan.invariants.length > 0 && !startsAtLaunch ? beforeLoad : undefined)
        : endRun(world, { reason: 'complete' }),
    );
  };
  const launch = (prepared: Prepared): void =>
    beforeFirstStart(world, plan.firstStart, () => stopLateServices(prepared, plan.faults, () => startWork(prepared)));
  prepareRun(world, plan, source, (prepared) =>
    startsAtLaunch ? invariants.tryBeforeLoad(prepared, () => launch(prepared)) : launch(prepared),
  );
  const auditMs = plan.audit ? plan.audit.withinMs + plan.audit.timeoutMs : 0;
  const firstStartMs = longestFirstStartMs(
    plan.firstStart,
    plan.worker.ready.timeoutMs,
    longestStopMs(plan.supervisor.stop),
  );
  endAtDeadline(world, plan.deadlineMs ?? deadlineMs(plan) + auditMs + firstStartMs);
}
