import { assess, judge } from '../experiment/evaluate.js';
import type { Experiment } from '../experiment/experiment.js';
import type { TrialOutcome } from '../experiment/hunt-summary.js';
import type { RunResult } from '../experiment/result.js';
import type { History } from '../history/history.js';
import { describeUnaccepted } from '../judge/error-gate.js';
import type { FailedExpectation } from '../judge/expectations.js';
import { highest } from '../primitives/statistics.js';
import { burstReadMs } from './cues.js';
import { errorsMissing, SURVIVES_CRASH } from './goal.js';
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
  /** Why the trial failed, or is unclear. */
  readonly reason?: string;
  /** The faults may have broken the goal: the machine or the deadline may explain a miss, or the run cannot be judged. */
  readonly doubt?: 'machine' | 'deadline' | 'evidence';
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
  const judgement = judge(
    experiment,
    history,
    { expectations: true, errors: errorsMissing(schedule.goal) },
    { ...assessment, untested },
  );
  // A time such as stopMs is measured only under some faults.
  const ofGoal = judgement.missed.filter(({ metric }) => metric === undefined || judgement.metrics[metric] !== null);
  const ofErrors = (judgement.unaccepted ?? []).map((found) => ({
    key: found,
    found,
    message: describeUnaccepted([found]),
  }));
  const missed: readonly FailedExpectation[] = ofGoal.length > 0 ? ofGoal : ofErrors;
  const known = { run, schedule: { ...schedule, faults }, missed };
  const hasEvidence = judgement.ending === 'complete' && (assessment.invalid ?? assessment.neverReady) === undefined;
  const isUnreadable = Boolean(assessment.unproven?.unjudged.length) || judgement.reasonCode === 'unsendable';
  if (!hasEvidence || (missed.length === 0 && isUnreadable))
    return {
      ...known,
      outcome: 'unclear',
      missed: [],
      reason: judgement.reason,
      doubt: hasEvidence && hasUnfinished(run) ? 'deadline' : 'evidence',
    };
  if (missed.length === 0 && (assessment.unproven || untested.length > 0))
    return { ...known, outcome: 'unclear', reason: judgement.reason };
  if (missed.length === 0) return { ...known, outcome: 'held' };
  const cameTooSoon = faults.some(
    ({ action, firedMs }) => action.do === 'replace' && firedMs < burstReadMs(experiment, history) - 1,
  );
  if (cameTooSoon && !missed.some(({ metric, found }) => SURVIVES_CRASH.includes(metric ?? found ?? '')))
    return { ...known, outcome: 'unclear', reason: 'the stop came before the burst had been read' };
  if (judgement.verdict !== 'fail') return { ...known, outcome: 'unclear', reason: judgement.reason, doubt: 'machine' };
  return hadTooLittleTime(run)
    ? {
        ...known,
        outcome: 'unclear',
        reason: 'items were unfinished at a deadline soon after the last fault',
        doubt: 'deadline',
      }
    : { ...known, outcome: 'failed', reason: missed.map(({ message }) => message).join('; ') };
}

const hasUnfinished = ({ result: { metrics } }: JudgedRun): boolean => Boolean(metrics.stuck || metrics.lost);

/** A deadline is written for a fault or two. After the last of many, the items must still get half of it. */
function hadTooLittleTime(run: JudgedRun): boolean {
  const { experiment, history } = run;
  if (experiment.kind !== 'jobs' || !hasUnfinished(run)) return false;
  const lastMs = highest(history.generations.flatMap(({ signals }) => signals.map(({ atMs }) => atMs))) ?? 0;
  return history.endMs - Math.max(lastMs, history.all('fault-fired').at(-1)?.atMs ?? 0) < experiment.plan.allowedMs / 2;
}
