import type { Fault, Plan, StopPolicy } from '../experiment/experiment.js';
import { lengthMs } from '../load/pacer.js';

const MARGIN_MS = 30_000;

/** The experiment's own deadline, or else one that no run can reach while all its waits are within their limits. */
export function deadlineMs(plan: Plan): number {
  const readyMs = plan.worker.ready.timeoutMs;
  const waitsMs = [
    stopMs(plan.supervisor.stop),
    ...plan.load.map(
      (phase) =>
        phase.start.afterMs +
        readyMs +
        lengthMs(phase) +
        (phase.timeoutMs + phase.retryAfterMs) * (1 + phase.retries + Number(phase.followUp)),
    ),
    ...plan.faults.map(
      (fault) => faultMs(fault, readyMs) * (fault.action.do === 'deploy' ? plan.worker.replicas + 1 : 1),
    ),
  ];
  return plan.deadlineMs ?? waitsMs.reduce((sum, waitMs) => sum + waitMs, MARGIN_MS);
}

function faultMs({ action, afterMs, repeat }: Fault, readyMs: number): number {
  const actionMs = 'stop' in action ? stopMs(action.stop) + readyMs : 'forMs' in action ? action.forMs : 0;
  return afterMs + (repeat ? repeat.everyMs * (repeat.times ?? 0) : 0) + actionMs;
}

function stopMs({ graceMs, preStop = { waitMs: 0 } }: StopPolicy): number {
  return graceMs + ('waitMs' in preStop ? preStop.waitMs : graceMs);
}
