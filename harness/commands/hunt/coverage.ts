import { pairs, sum } from 'd3-array';
import { stopSignal } from '../../core/history/generation.js';
import { formatList, pluralise } from '../../core/primitives/format.js';
import { highest } from '../../core/primitives/statistics.js';
import type { StatedDecision } from '../../judge/verdict.js';
import type { FaultCoverageRow, TrialOutcome, TriedMoment } from '../../kinds/experiment/hunt-summary.js';
import { workOf } from './cues.js';
import { nameOfAction } from './schedule.js';
import type { Trial } from './trial.js';

/** With fewer moments than this, finding nothing says too little to pass. */
const LEAST_MOMENTS = 10;
const MOST_MOMENTS_KEPT = 5000;
/** A fault that is tied to the last response or effect still meets the work. */
const JUST_AFTER_MS = 5;

/** A run's faults and outcome, without its history. */
export interface TrialRecord {
  readonly outcome: TrialOutcome;
  readonly reason?: string;
  /** Cleared once another attempt has settled it. */
  doubt?: Trial['doubt'];
  readonly faults: number;
  readonly moments: readonly Omit<TriedMoment, 'outcome'>[];
  /** A deploy could not finish. */
  readonly stalled: boolean;
}

/**
 * A fault's moment is that of its signal, which a deploy or a pre-stop wait puts off. A fault that comes after the work
 * has tried nothing, and neither has the deploy of a release that gets no request.
 */
export function momentsOfTrial({
  schedule: { faults },
  run: { history },
  outcome,
}: Trial): Pick<TrialRecord, 'faults' | 'moments' | 'stalled'> {
  const work = workOf(history);
  const stopsMs = history.generations.flatMap((generation) => stopSignal(generation)?.atMs ?? []).sort((a, b) => a - b);
  const started = history.all('deploy-ended').flatMap((deploy) => deploy.started);
  const releaseGotWork =
    history.requests.length === 0 || history.requests.some(({ replica = 1 }) => started.includes(replica));
  const moments = faults.flatMap(({ action, firedMs }) => {
    const isStop = !action.service && (action.do === 'deploy' || action.do === 'replace');
    const atMs = isStop ? stopsMs.find((stopMs) => stopMs >= firedMs) : firedMs;
    const triedNothing = (signalMs: number): boolean =>
      signalMs > work.toMs + JUST_AFTER_MS || (action.to !== undefined && !releaseGotWork);
    return atMs === undefined || (outcome === 'held' && triedNothing(atMs))
      ? []
      : { fault: nameOfAction(action), atMs: Math.round(atMs - work.fromMs) };
  });
  return { faults: faults.length, moments, stalled: history.all('deploy-ended').some(({ stalled }) => stalled) };
}

export function coverageOfFaults(
  records: readonly TrialRecord[],
  faults: readonly string[],
  workMs: number,
): FaultCoverageRow[] {
  const held = records.flatMap(({ outcome, moments }) => (outcome === 'held' ? moments : []));
  return faults.map((fault) => {
    const timesMs = held.flatMap((moment) => (moment.fault === fault ? Math.min(moment.atMs, workMs) : []));
    const gapsMs = pairs([0, ...timesMs.sort((a, b) => a - b), workMs], (a, b) => b - a);
    return { fault, held: timesMs.length, widestGapMs: Math.ceil(highest(gapsMs) ?? workMs) };
  });
}

/** The last ones, which hold any failure. `leastFaults` is how many faults the counterexample has. */
export function momentsOf(records: readonly TrialRecord[], leastFaults: number): TriedMoment[] {
  const all = records.flatMap(({ outcome, moments, faults }) =>
    outcome === 'unclear'
      ? []
      : moments.map(
          (moment): TriedMoment => ({
            ...moment,
            outcome: outcome === 'failed' && faults > leastFaults ? 'suspect' : outcome,
          }),
        ),
  );
  return all.slice(-MOST_MOMENTS_KEPT);
}

/** The verdict of a hunt that has found no counterexample. */
export function verdictOnCoverage(
  records: readonly TrialRecord[],
  coverage: readonly FaultCoverageRow[],
  forMoreRuns: string,
): StatedDecision {
  // A miss under faults is a counterexample, so no fault had acted in a failed run that is left.
  const failed = records.find(({ outcome }) => outcome === 'failed');
  if (failed)
    return {
      verdict: 'inconclusive',
      reasonCode: 'missed-without-fault',
      reason: `a run in which no fault had acted missed the goal: ${failed.reason}. The service fails now and then by itself, so fix that first`,
    };
  const doubted = records.find(({ doubt }) => doubt);
  if (doubted)
    return doubted.doubt === 'evidence'
      ? {
          verdict: 'inconclusive',
          reasonCode: 'invalid-evidence',
          reason: `a run with faults could not be judged: ${doubted.reason}`,
        }
      : {
          verdict: 'inconclusive',
          reasonCode: 'disturbed',
          reason: `a run missed the goal, and that could not be confirmed: ${doubted.reason}`,
        };
  const unclear = records.filter(({ outcome }) => outcome === 'unclear');
  const moments = sum(coverage, ({ held }) => held);
  const untried = coverage.flatMap(({ fault, held }) => (held === 0 ? fault : []));
  const cameLate = moments < sum(records, ({ outcome, faults }) => (outcome === 'held' ? faults : 0)) / 2;
  const more = records.some(({ stalled }) => stalled)
    ? 'Deploys stalled, since a new replica did not get ready beside the old one. Fix that, or use --faults replace'
    : cameLate
      ? 'Most signals came after the work had ended. Make the load last longer than a start and a pre-stop wait'
      : `${forMoreRuns}, shorten the experiment, or name fewer --faults`;
  const reason =
    (unclear.length > records.length / 2 &&
      `${unclear.length} of ${pluralise(records.length, 'run')} gave no clear answer about the goal. In the first, ${unclear[0]?.reason}`) ||
    (moments < LEAST_MOMENTS && `only ${pluralise(moments, 'moment was', 'moments were')} tried. ${more}`) ||
    (untried.length > 0 && `no run gave a clear answer for ${formatList(untried)}. ${more}`);
  return reason ? { verdict: 'inconclusive', reasonCode: 'too-little-tried', reason } : { verdict: 'pass' };
}
