import { firedType } from '../../../faults/registry.js';
import type { History } from '../../../history/history.js';
import type { Assessment } from '../../../judge/assessment.js';
import { measureDisturbance } from '../../../judge/disturbance.js';
import { between, firstFrom } from '../../../primitives/by-time.js';
import { highest, lowest } from '../../../primitives/statistics.js';
import { mayJustBeSlow, whyNeverReady } from './never-ready.js';
import { daemonAdvice, processNotices } from './notices.js';
import type { ProcessPlan } from './plan.js';
import { faultCoverage, type Work } from './untested-faults.js';

/** The part of an assessment that the http and jobs kinds share. */
export function assessProcesses(
  plan: ProcessPlan,
  history: History,
  work: Work,
): Omit<Assessment, 'summary' | 'metrics' | 'causes' | 'losses' | 'findings' | 'lossRecords'> {
  const { untested, notices } = faultCoverage(plan, history, work);
  return {
    disturbance: measureDisturbance(history, (plan.load[0]?.start.on ?? 'ready') === 'ready'),
    faultWasLate: !plan.supervisor.stop.preStop && faultWasLate(history),
    mayJustBeSlow: history.ending?.reason === 'never-ready' && mayJustBeSlow(history, plan),
    neverReady: history.ending?.reason === 'never-ready' ? whyNeverReady(history, plan) : undefined,
    // A daemon may be seen to listen before its launcher exits. No signal of the run would then reach it.
    invalid: daemonAdvice(history),
    untested,
    notices: [...notices, ...processNotices(history)],
    ownFailure: work.ownFailure,
  };
}

/** Events of an experiment are typically 100 ms apart. */
const LATE_FAULT_MS = 75;

function faultWasLate(history: History): boolean {
  const firedMs = history
    .all('fault-fired')
    .find((fault) => !firedType(fault).replacesReplicas && firedType(fault).signalReason)?.atMs;
  const signalMs = lowest(
    history.generations.flatMap(({ signals }) => firstFrom(signals, firedMs ?? Infinity)?.atMs ?? []),
  );
  if (firedMs === undefined || signalMs === null) return false;
  const lagMs =
    highest(between(history.all('lagged'), firedMs - LATE_FAULT_MS, signalMs).map(({ lateMs }) => lateMs)) ?? 0;
  return signalMs - firedMs + lagMs >= LATE_FAULT_MS;
}
