/** The verdict on a set of runs, and the texts that every report format shares. */

import { type Conclusion, conclude } from '../../commands/report/conclusion.js';
import { withDigestsNamed } from '../../core/config/secrets/digests.js';
import { pluralise } from '../../core/primitives/format.js';
import { tally } from '../../core/primitives/statistics.js';
import { describeDifference } from '../../judge/baseline/compare.js';
import type { Gap } from '../../judge/gap.js';
import { worstFirst } from '../../judge/verdict.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import type { Origin } from '../../kinds/experiment/suite.js';
import { displayPath } from '../../storage/files/text-file.js';
import type { Trend } from '../../storage/store/trend.js';
import { sourceOf } from '../timeline/outcomes.js';
import { describeAcceptedBy, HOW_TO_ACCEPT } from './accepted-errors.js';
import { uncomparedOutput } from './evidence.js';

export type SuiteSummary = Conclusion & SuiteContext;

interface SuiteContext {
  readonly gaps: readonly Gap[];
  readonly trends: readonly Trend[];
  /** The pipeline and commit that were judged. */
  readonly origin: Origin;
  /** What the reader should know, though it does not change the verdict. */
  readonly notes: readonly string[];
}

export function summariseSuite(runs: readonly RunResult[], context: Partial<SuiteContext>): SuiteSummary {
  const { gaps = [], trends = [], origin = {}, notes = [] } = context;
  return { ...conclude(runs, gaps, titleOf), trends, origin, notes };
}

/** "pipeline 12, commit 0123456789ab", or what is known of that. */
export function describeOrigin({ pipeline, commit }: Origin): string {
  return [pipeline && `pipeline ${pipeline}`, commit && `commit ${commit.slice(0, 12)}`].filter(Boolean).join(', ');
}

/** The counts, then the origin, as sentences. */
export function describeJudged({ runs, origin }: SuiteSummary): string {
  const from = describeOrigin(origin);
  return `${describeVerdicts(runs)}.${from && ` Judged: ${from}.`}`;
}

/** "3 runs: 1 fail, 2 pass". */
export function describeVerdicts(runs: readonly RunResult[]): string {
  if (runs.length === 0) return 'No runs';
  const [world, ...otherWorlds] = new Set(runs.map(sourceOf));
  const totals = [...tally(runs.toSorted(worstFirst).map(({ verdict }) => verdict))].map(
    ([verdict, count]) => `${count} ${verdict}`,
  );
  return `${pluralise(runs.length, world && otherWorlds.length === 0 ? `${world} run` : 'run')}: ${totals.join(', ')}`;
}

/** The experiment's name, with whatever sets the run apart from a plain one. */
export function titleOf({ name, values = {}, suite }: Pick<RunResult, 'name' | 'values' | 'suite'>): string {
  const varied = Object.entries(values).map(([key, value]) => `${key}=${value}`);
  const remarks = [suite?.label, suite?.command === 'accept' && 'accept'].flatMap((text) => (text ? `(${text})` : []));
  return [name, ...(suite?.overrides ?? []).map(withDigestsNamed), ...varied, ...remarks].join(' ');
}

/** What the checks among the runs left out. */
export const notTriedBy = (runs: readonly RunResult[]): string[] => [
  ...new Set(runs.flatMap(({ suite }) => suite?.notTried ?? [])),
];

export const describeRetry = (earlierAttempts: readonly string[]): string =>
  `This was attempt ${earlierAttempts.length + 1}, since no earlier one gave a clear answer.`;

export const describeUngated = (metrics: readonly string[]): string =>
  `these metrics vary by machine, and were not compared since the baseline has none from this one: ${metrics.join(', ')}`;

/** What was not tested or not compared. Every output shows these, even for a passing run. */
export function noticesOf({ notices = [], baseline, reason }: RunResult): string[] {
  const ungated = baseline?.ungated.length ? [describeUngated(baseline.ungated)] : [];
  return [...notices, ...(baseline?.notices ?? []), ...ungated].filter((notice) => !reason?.includes(notice));
}

/** A line each for the run's reason, invariants, findings, baseline differences and notices. */
export function remarksOn(run: RunResult): string[] {
  const { reason, findings, baseline, acceptWith, invariants = [] } = run;
  return [
    ...(reason ? [reason] : []),
    ...(acceptWith ? [`${HOW_TO_ACCEPT} ${acceptWith}`] : []),
    ...invariants.map((each) => `invariant "${each.name}": ${each.outcome}${uncomparedOutput(each)}`),
    ...findings.map(
      ({ severity, code, message, fix, acceptedBy }) =>
        `${severity} ${code}${acceptedBy ? ` (${describeAcceptedBy(acceptedBy)})` : ''}: ${message} ${fix}`,
    ),
    ...(baseline?.differences ?? []).map(
      (difference) => `against the baseline, ${difference.direction}: ${describeDifference(difference)}`,
    ),
    ...noticesOf(run),
  ];
}

export const shortCommit = ({ suite }: RunResult): string | undefined => suite?.commit?.slice(0, 12);

export const shortTime = ({ startedAt }: RunResult): string => `${startedAt.slice(0, 16).replace('T', ' ')} UTC`;

/** Names the first failing run and the last pass before it. Undefined if no run failed. */
export function describeRegression({ firstBad, lastGood, recoveredRun }: Trend): string | undefined {
  const when = (run: RunResult): string =>
    `${shortTime(run)}, ${run.suite?.commit ? `commit ${shortCommit(run)}` : 'commit unknown'}`;
  return (
    firstBad &&
    [
      `First bad run: ${when(firstBad)}.`,
      lastGood ? `Last good one before it: ${when(lastGood)}.` : 'No earlier run passed.',
      ...(recoveredRun ? [`Passing again since ${when(recoveredRun)}.`] : []),
      lastGood
        ? `To compare them: exitdrill diff ${displayPath(lastGood.dir)} ${displayPath(firstBad.dir)}`
        : `The run is ${displayPath(firstBad.dir)}`,
    ].join(' ')
  );
}
