import { assess, judge } from '../experiment/evaluate.js';
import type { Experiment } from '../experiment/experiment.js';
import type { TrialOutcome } from '../experiment/hunt-summary.js';
import type { RunResult } from '../experiment/result.js';
import type { History } from '../history/history.js';
import type { FailedExpectation } from '../judge/expectations.js';
import { highest } from '../primitives/statistics.js';
import { burstReadMs } from './cues.js';
import type { Schedule, TimedFault } from './schedule.js';

/** What one run shows about the goal. */

export interface JudgedRun {
  readonly experiment: Experiment;
  readonly history: History;
  readonly result: RunResult;
}

export interface ActedFault extends TimedFault {
  readonly firedMs: number;
}

export interface Trial<Run extends JudgedRun = JudgedRun> {
  readonly run: Run;
  /** With only the faults that acted, in the order of firing. */
  readonly schedule: Omit<Schedule, 'faults'> & { readonly faults: readonly ActedFault[] };
  readonly outcome: TrialOutcome;
  readonly missed: readonly FailedExpectation[];
  /** Why the trial is unclear. */
  readonly reason?: string;
  /** The goal was missed, and the machine or the deadline may explain that. */
  readonly doubt?: 'machine' | 'deadline';
}

export function trialOf<Run extends JudgedRun>(schedule: Schedule, run: Run): Trial<Run> {
  const { experiment, history } = run;
  const idle = new Set(history.all('fault-failed').map(({ fault }) => fault));
  const faults = history.all('fault-fired').flatMap(({ fault, atMs }) => {
    const timed = schedule.faults[fault];
    return timed && !idle.has(fault) ? { ...timed, firedMs: atMs } : [];
  });
  // A fault that never acted takes nothing from the evidence about the others.
  const assessment = assess(experiment, history);
  const untested = schedule.faults.length > 0 ? [] : assessment.untested;
  const judgement = judge(experiment, history, { expectations: true }, { ...assessment, untested });
  // A time such as stopMs is measured only under some faults.
  const missed = judgement.missed.filter(({ metric }) => metric === undefined || judgement.metrics[metric] !== null);
  const known = { run, schedule: { ...schedule, faults }, missed };
  const hasEvidence = judgement.ending === 'complete' && (assessment.invalid ?? assessment.neverReady) === undefined;
  if (
    !hasEvidence ||
    (missed.length === 0 && (assessment.unproven || untested.length > 0 || judgement.reasonCode === 'unsendable'))
  )
    return { ...known, outcome: 'unclear', missed: [], reason: judgement.reason };
  if (missed.length === 0) return { ...known, outcome: 'held' };
  const cameTooSoon = faults.some(
    ({ action, firedMs }) => action.do === 'replace' && firedMs < burstReadMs(experiment, history) - 1,
  );
  if (cameTooSoon && !missed.some(({ metric }) => metric?.startsWith('writes')))
    return { ...known, outcome: 'unclear', reason: 'the stop came before the burst had been read' };
  if (judgement.verdict !== 'fail') return { ...known, outcome: 'unclear', reason: judgement.reason, doubt: 'machine' };
  return hadTooLittleTime(run)
    ? {
        ...known,
        outcome: 'unclear',
        reason: 'items were unfinished at a deadline soon after the last fault',
        doubt: 'deadline',
      }
    : { ...known, outcome: 'failed' };
}

/** A deadline is written for a fault or two. After the last of many, the items must still get half of it. */
function hadTooLittleTime({ experiment, history, result: { metrics } }: JudgedRun): boolean {
  if (experiment.kind !== 'jobs' || !(metrics.stuck || metrics.lost)) return false;
  const lastMs = highest(history.generations.flatMap(({ signals }) => signals.map(({ atMs }) => atMs))) ?? 0;
  return history.endMs - Math.max(lastMs, history.all('fault-fired').at(-1)?.atMs ?? 0) < experiment.plan.allowedMs / 2;
}
