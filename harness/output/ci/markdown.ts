import { markdownTable } from 'markdown-table';
import { sentence } from '../../core/primitives/format.js';
import { type Verdict, worstFirst } from '../../judge/verdict.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { seriesOf } from '../../storage/store/stored-run.js';
import { findingLabel } from '../text/accepted-errors.js';
import { isSurprising, type ShownExit, shownExits } from '../text/exits.js';
import { markdownText } from '../text/markdown-text.js';
import {
  describeJudged,
  describeRegression,
  noticesOf,
  notTriedBy,
  remarksOn,
  type SuiteSummary,
  titleOf,
} from '../text/suite-summary.js';
import { describeOutcomes, sourceOf } from '../timeline/outcomes.js';

/** GitHub refuses a job summary of over 1 MiB. */
const MOST_RUNS = 200;
const MOST_BYTES_OF_OUTPUT = 400_000;
const SIGNS: Readonly<Record<Verdict, string>> = {
  pass: '✅',
  fail: '❌',
  error: '💥',
  inconclusive: '❔',
  skipped: '⏭️',
};

/** A job summary: a table of the runs, worst first, then details of those with a problem, a notice or invariants. */
export function render(summary: SuiteSummary): string {
  const { verdict, runs, gaps, trends, notes } = summary;
  const notTried = notTriedBy(runs);
  const shown = runs.toSorted(worstFirst).slice(0, MOST_RUNS);
  const rows = shown.map((run) => [
    `${SIGNS[run.verdict]} ${run.verdict}${run.retried ? ' (retried)' : ''}`,
    ...[titleOf(run), sourceOf(run), describeOutcomes(run), run.findings.map(findingLabel).join(', ')].map(
      markdownText,
    ),
  ]);
  const hasDetails = (run: RunResult): boolean =>
    run.verdict !== 'pass' ||
    Boolean(run.baseline?.differences.length) ||
    noticesOf(run).length > 0 ||
    run.invariants !== undefined ||
    Boolean(run.exits?.some(isSurprising));
  let bytesLeft = MOST_BYTES_OF_OUTPUT;
  const exitBlocks = ({ heading, lines, footer = '' }: ShownExit): string[] => {
    const output = lines.length > 0 ? codeBlock(lines.join('\n')) : '';
    bytesLeft -= Buffer.byteLength(output);
    return [
      markdownText(heading),
      output && bytesLeft < 0 ? 'Left out, for lack of room.' : output,
      markdownText(footer),
    ];
  };
  const details = shown.filter(hasDetails).flatMap((run) => {
    const regressions = trends.flatMap(
      (trend) => (trend.firstBad && seriesOf(trend.firstBad) === seriesOf(run) && describeRegression(trend)) || [],
    );
    return [
      `### ${SIGNS[run.verdict]} ${markdownText(titleOf(run))} (${sourceOf(run)})`,
      ...shownExits(run).flatMap(exitBlocks),
      list([...remarksOn(run), ...regressions]),
    ];
  });
  const blocks = [
    `## ${SIGNS[verdict]} exitdrill: ${verdict}`,
    markdownText(describeJudged(summary)),
    list([...gaps.map(({ reason }) => reason), ...notes].map(sentence)),
    runs.length > 0 &&
      markdownTable([['Verdict', 'Experiment', 'World', 'Outcomes', 'Findings'], ...rows], { alignDelimiters: false }),
    runs.length > shown.length ? `The other ${runs.length - shown.length} runs are left out.` : '',
    ...details,
    notTried.length > 0 && `### Not tried\n\n${list(notTried)}`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

const list = (lines: readonly string[]): string => lines.map((line) => `- ${markdownText(line)}`).join('\n');

/** The fence is longer than any run of backticks in the text, so the text cannot close it. */
function codeBlock(text: string): string {
  const fence = (text.match(/`+/g) ?? []).reduce(
    (longest, run) => (run.length < longest.length ? longest : `${run}\``),
    '```',
  );
  return `${fence}text\n${text}\n${fence}`;
}
