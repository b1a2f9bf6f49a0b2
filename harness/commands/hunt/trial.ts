/** What one run shows about the goal. */

import type { History } from '../../core/history/history.js';
import { highest } from '../../core/primitives/statistics.js';
import { describe } from '../../judge/describe.js';
import { ofType } from '../../judge/objection.js';
import type { Policy } from '../../judge/policy.js';
import type { Evaluation } from '../../kinds/experiment/evaluate.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { TrialOutcome } from '../../kinds/experiment/hunt-summary.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { burstReadMs } from './cues.js';
import { errorsMissing, SURVIVES_CRASH } from './goal.js';
import type { Schedule, TimedFault } from './schedule.js';

export interface JudgedRun extends Pick<Evaluation, 'attempt'> {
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
  /** The metrics that missed the goal, and the findings. */
  readonly missed: readonly string[];
  /** Why the trial failed, or is unclear. */
  readonly reason?: string;
  /** The faults may have broken the goal: the machine or the deadline may explain a miss, or the run cannot be judged. */
  readonly doubt?: 'machine' | 'deadline' | 'evidence';
}

export const policyOf = ({ goal, faults }: Schedule): Policy => ({
  expectations: true,
  errors: errorsMissing(goal),
  randomFaults: faults.length > 0,
  once: true,
});

export function trialOf<Run extends JudgedRun>(schedule: Schedule, run: Run): Trial<Run> {
  const { experiment, history } = run;
  const idle = new Set(history.all('fault-failed').map(({ fault }) => fault));
  const faults = history.all('fault-fired').flatMap(({ fault, atMs }) => {
    const timed = schedule.faults[fault];
    return timed && !idle.has(fault) ? { ...timed, firedMs: atMs } : [];
  });
  const { objections } = run.attempt;
  const ofGoal = ofType(objections, 'miss');
  const misses = ofGoal.length > 0 ? ofGoal : ofType(objections, 'error');
  const missed = misses.map((each) =>
    each.type === 'error' ? each.finding : (each.miss.metric ?? each.miss.found ?? each.miss.key),
  );
  const known = { run, schedule: { ...schedule, faults }, missed };
  const unclear = (doubt?: Trial['doubt'], reason = run.result.reason): Trial<Run> => ({
    ...known,
    outcome: 'unclear',
    reason,
    doubt,
  });

  if (ofType(objections, 'unfinished', 'never-ready', 'invalid').length > 0) return unclear('evidence');
  if (missed.length === 0) {
    if (ofType(objections, 'unproven').some(({ unjudged }) => unjudged.length > 0))
      return unclear(hasUnfinished(run) ? 'deadline' : 'evidence');
    return run.result.verdict === 'pass' ? { ...known, outcome: 'held' } : unclear();
  }
  const cameTooSoon = faults.some(
    ({ action, firedMs }) => action.do === 'replace' && firedMs < burstReadMs(experiment, history) - 1,
  );
  if (cameTooSoon && !missed.some((name) => SURVIVES_CRASH.includes(name)))
    return unclear(undefined, 'the stop came before the burst had been read');
  if (run.result.verdict !== 'fail') return unclear('machine');
  if (hadTooLittleTime(run))
    return unclear('deadline', 'items were unfinished at a deadline soon after the last fault');
  return { ...known, outcome: 'failed', reason: describe(misses) };
}

const hasUnfinished = ({ result: { metrics } }: JudgedRun): boolean => Boolean(metrics.stuck || metrics.lost);

/** A deadline is written for a fault or two. After the last of many, the items must still get half of it. */
function hadTooLittleTime(run: JudgedRun): boolean {
  const { experiment, history } = run;
  if (experiment.kind !== 'jobs' || !hasUnfinished(run)) return false;
  const lastMs = highest(history.generations.flatMap(({ signals }) => signals.map(({ atMs }) => atMs))) ?? 0;
  return history.endMs - Math.max(lastMs, history.all('fault-fired').at(-1)?.atMs ?? 0) < experiment.plan.allowedMs / 2;
}
