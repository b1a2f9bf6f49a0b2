/** What every report on a set of runs opens with. */

import type { Trend } from '../archive/trend.js';
import { describeDifference } from '../judge/baseline/compare.js';
import { tally } from '../judge/figures.js';
import { type RunResult, type Verdict, worstFirst, worstVerdict } from '../judge/result.js';
import { counted } from '../judge/wording.js';
import { sourceOf } from './outcomes.js';

export interface Review {
  readonly verdict: Verdict;
  readonly runs: readonly RunResult[];
  /** What is missing from the runs, or doubled. */
  readonly gaps: readonly string[];
  readonly trends: readonly Trend[];
}

export function reviewOf(
  runs: readonly RunResult[],
  gaps: readonly string[] = [],
  trends: readonly Trend[] = [],
): Review {
  const verdicts = [...runs.map(({ verdict }) => verdict), ...gaps.map((): Verdict => 'inconclusive')];
  return { verdict: worstVerdict(verdicts), runs, gaps, trends };
}

/** "3 runs: 1 fail, 2 pass". */
export function describeVerdicts(runs: readonly RunResult[]): string {
  const [world, ...otherWorlds] = new Set(runs.map(sourceOf));
  const totals = [...tally(runs.toSorted(worstFirst).map(({ verdict }) => verdict))].map(
    ([verdict, count]) => `${count} ${verdict}`,
  );
  return `${counted(runs.length, world && otherWorlds.length === 0 ? `${world} run` : 'run')}: ${totals.join(', ')}`;
}

/** The experiment's name, with the values that a sweep gave it. */
export function titleOf({ name, values = {} }: RunResult): string {
  return [name, ...Object.entries(values).map(([key, value]) => `${key}=${value}`)].join(' ');
}

/** What there is to know of a run beside its counts, a line for each thing. */
export function remarksOn({ reason, findings, baseline }: RunResult): string[] {
  return [
    ...(reason ? [reason] : []),
    ...findings.map(({ severity, code, message, fix }) => `${severity} ${code}: ${message} ${fix}`),
    ...(baseline?.differences ?? []).map(
      (difference) => `against the baseline, ${difference.direction}: ${describeDifference(difference)}`,
    ),
    ...(baseline?.notices ?? []).filter((notice) => !reason?.includes(notice)),
  ];
}

export const shortCommit = ({ suite }: RunResult): string | undefined => suite?.commit?.slice(0, 12);

export const shortTime = ({ startedAt }: RunResult): string => `${startedAt.slice(0, 16).replace('T', ' ')} UTC`;

/** When the experiment went bad, if it has. */
export function describeTurn({ firstBad, lastGood, mended }: Trend): string | undefined {
  const when = (run: RunResult): string =>
    `${shortTime(run)}, ${run.suite?.commit ? `commit ${shortCommit(run)}` : 'commit unknown'}`;
  return (
    firstBad &&
    [
      `First bad run: ${when(firstBad)}.`,
      lastGood ? `Last good one before it: ${when(lastGood)}.` : 'No earlier run passed.',
      ...(mended ? [`Passing again since ${when(mended)}.`] : []),
    ].join(' ')
  );
}
