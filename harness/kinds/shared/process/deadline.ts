import { sum } from 'd3-array';
import { longestInvariantsMs } from '../../../engine/audit/invariants/try-invariants.js';
import type { Fault } from '../../../engine/faults/plan.js';
import { faultType } from '../../../engine/faults/registry.js';
import { isFlow } from '../../../engine/load/flows/plan.js';
import { lengthMs } from '../../../engine/load/pacer.js';
import { longestStopMs } from '../../../engine/supervisor/stop.js';
import type { ProcessPlan } from './plan.js';

const MARGIN_MS = 30_000;

/** The experiment's own deadline. The default is the sum of every wait's limit, plus a margin. */
export function deadlineMs(plan: ProcessPlan): number {
  const readyMs = plan.worker.ready.timeoutMs;
  const waitsMs = [
    longestStopMs(plan.supervisor.stop),
    plan.prepare?.timeoutMs ?? 0,
    // A service may be started once more at the end, and then has its time to recover.
    ...plan.services.map(({ ready, recoveryMs }) => 2 * ready.timeoutMs + recoveryMs),
    // A worker that has not recovered is replaced, and the new one gets as long.
    plan.serviceFaults.count > 0
      ? longestStopMs(plan.supervisor.stop) + readyMs + Math.max(...plan.services.map(({ recoveryMs }) => recoveryMs))
      : 0,
    ...plan.login.map(({ timeoutMs }) => timeoutMs),
    ...plan.load.map(
      (phase) =>
        phase.start.afterMs +
        readyMs +
        lengthMs(phase) +
        (phase.until === 'deployed' ? plan.deploys.longestWaitMs + readyMs : 0) +
        (phase.until === 'recovered' ? plan.serviceFaults.longestWaitMs + 2 * readyMs : 0) +
        (phase.sequential ? phase.requests : 1) *
          sum(
            isFlow(phase) ? phase.routes : phase.routes.slice(0, 1),
            ({ step }) =>
              (step?.pauseMs ?? 0) +
              (phase.timeoutMs + phase.retryAfterMs) * (1 + phase.retries + Number(phase.followUp)),
          ),
    ),
    ...plan.faults.map((fault) => faultMs(fault, plan)),
    longestInvariantsMs(plan.invariants, plan),
  ];
  return plan.deadlineMs ?? MARGIN_MS + sum(waitsMs);
}

function faultMs({ action, afterMs, repeat, service }: Fault, plan: ProcessPlan): number {
  const actionMs = faultType(action.do).maxDurationMs?.(action, plan) ?? 0;
  const serviceMs = plan.services.find(({ name }) => name === service)?.ready.timeoutMs ?? 0;
  return afterMs + serviceMs + (repeat ? repeat.everyMs * (repeat.times ?? 0) : 0) + actionMs;
}
