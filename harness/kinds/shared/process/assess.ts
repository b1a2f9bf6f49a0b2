import type { History } from '../../../core/history/history.js';
import { between, firstFrom } from '../../../core/primitives/by-time.js';
import { highest, lowest } from '../../../core/primitives/statistics.js';
import { rewindsOf } from '../../../engine/faults/plan.js';
import { firedType } from '../../../engine/faults/registry.js';
import type { Assessment } from '../../../judge/assessment.js';
import { measureDisturbance } from '../../../judge/disturbance.js';
import { ifSeen, type OfEvidence, unprovenIf } from '../../../judge/objection.js';
import { limitRanOut } from '../../../judge/waiting.js';
import { faultCoverage, type Work } from './fault-coverage.js';
import { mayJustBeSlow, whyNeverReady } from './never-ready.js';
import { daemonAdvice, processNotices } from './notices.js';
import type { ProcessPlan } from './plan.js';
import { whyRecoveryIsUnknown } from './services/recovery.js';

/** The part of an assessment that the http and jobs kinds share. */
export function assessProcesses(
  plan: ProcessPlan,
  history: History,
  work: Work,
): Omit<Assessment, 'summary' | 'metrics' | 'causes' | 'losses' | 'findings' | 'lossRecords'> {
  const { notTried, notices } = faultCoverage(plan, history, work);
  return {
    disturbance: measureDisturbance(history, (plan.load[0]?.start.on ?? 'ready') === 'ready'),
    objections: [
      ...neverReady(history, plan),
      // A daemon may be seen to listen before its launcher exits. No signal of the run would then reach it.
      ...ifSeen('invalid', daemonAdvice(history)),
      ...ifSeen('invalid', whyNotRewound(plan, history)),
      ...notTried,
      ...unprovenIf(whyRecoveryIsUnknown(history)),
      ...ifSeen('own-failure', work.ownFailure),
      ...(!plan.supervisor.stop.preStop && faultWasLate(history) ? [{ type: 'late-fault' as const }] : []),
    ],
    notices: [...notices, ...processNotices(history)],
  };
}

/** Data that was not put back, beside responses and messages that were withheld, is a state that no crash leaves. */
function whyNotRewound({ faults }: ProcessPlan, history: History): string | undefined {
  const problem = history.all('disk-traced')[0]?.problem;
  return problem && faults.some((fault) => rewindsOf(fault) > 0)
    ? `the changes to files could not be tried: ${problem}`
    : undefined;
}

function neverReady(history: History, plan: ProcessPlan): OfEvidence[] {
  if (history.ending?.reason !== 'never-ready') return [];
  const sinceMs = history.generations.at(-1)?.spawnedMs ?? 0;
  const basis = mayJustBeSlow(history, plan) ? limitRanOut(sinceMs, history.endMs, 'during the start') : 'order';
  return [{ type: 'never-ready', seen: whyNeverReady(history, plan), basis }];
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
