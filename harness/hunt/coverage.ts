import { pairs, sum } from 'd3-array';
import type { FaultCoverageRow, TriedMoment } from '../experiment/hunt-summary.js';
import type { Overall } from '../judge/overall.js';
import { formatList, pluralise } from '../primitives/format.js';
import { highest } from '../primitives/statistics.js';
import type { TrialRecord } from './trials.js';

/** With fewer moments than this, finding nothing says too little to pass. */
const LEAST_MOMENTS = 10;
const MOST_MOMENTS_KEPT = 5000;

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
  const all = records.flatMap(({ outcome, moments }) =>
    outcome === 'unclear'
      ? []
      : moments.map(
          (moment): TriedMoment => ({
            ...moment,
            outcome: outcome === 'failed' && moments.length > leastFaults ? 'suspect' : outcome,
          }),
        ),
  );
  return all.slice(-MOST_MOMENTS_KEPT);
}

/** The verdict of a hunt that has found no counterexample. */
export function verdictOnCoverage(records: readonly TrialRecord[], coverage: readonly FaultCoverageRow[]): Overall {
  const doubted = records.find((record) => record.doubted);
  if (doubted)
    return {
      verdict: 'inconclusive',
      reasonCode: 'disturbed',
      reason: `a run missed the goal, and that could not be confirmed: ${doubted.reason}`,
    };
  const unclear = records.filter(({ outcome }) => outcome === 'unclear');
  const moments = sum(coverage, ({ held }) => held);
  const untried = coverage.flatMap(({ fault, held }) => (held === 0 ? fault : []));
  const more = 'Raise --budget, shorten the experiment, or name fewer --faults';
  const reason =
    (unclear.length > records.length / 2 &&
      `${unclear.length} of ${pluralise(records.length, 'run')} showed nothing about the goal. In the first, ${unclear[0]?.reason}`) ||
    (moments < LEAST_MOMENTS && `only ${pluralise(moments, 'moment was', 'moments were')} tried. ${more}`) ||
    (untried.length > 0 && `no run shows what follows ${formatList(untried)}. ${more}`);
  return reason ? { verdict: 'inconclusive', reasonCode: 'too-little-tried', reason } : { verdict: 'pass' };
}
