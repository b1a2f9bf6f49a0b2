import { sum } from 'd3-array';
import type { Fault } from '../../../faults/plan.js';
import { faultType } from '../../../faults/registry.js';
import { lengthMs } from '../../../load/pacer.js';
import { longestStopMs } from '../../../supervisor/stop.js';
import type { ProcessPlan } from './plan.js';

const MARGIN_MS = 30_000;

/** The experiment's own deadline. The default is the sum of every wait's limit, plus a margin. */
export function deadlineMs(plan: ProcessPlan): number {
  const readyMs = plan.worker.ready.timeoutMs;
  const waitsMs = [
    longestStopMs(plan.supervisor.stop),
    ...plan.load.map(
      (phase) =>
        phase.start.afterMs +
        readyMs +
        lengthMs(phase) +
        (phase.timeoutMs + phase.retryAfterMs) * (1 + phase.retries + Number(phase.followUp)),
    ),
    ...plan.faults.map((fault) => faultMs(fault, plan)),
  ];
  return plan.deadlineMs ?? MARGIN_MS + sum(waitsMs);
}

function faultMs({ action, afterMs, repeat }: Fault, plan: ProcessPlan): number {
  const actionMs = faultType(action.do).maxDurationMs?.(action, plan) ?? 0;
  return afterMs + (repeat ? repeat.everyMs * (repeat.times ?? 0) : 0) + actionMs;
}
