import { join } from 'node:path';
import type { DrillResult } from '../../commands/check/drill-result.js';
import type { CheckSummary } from '../../commands/check/summary.js';
import { RUN_FILES } from '../../storage/store/run-folder.js';
import { sanitise } from '../timeline/sanitise.js';
import { describeLostWrites, describeRejections } from './evidence.js';
import { describeFinding } from './findings.js';
import { lastLog, verdictLine } from './run.js';
import { blocks, colour, hanging, paragraph } from './style.js';
import { drawTimeline } from './timeline.js';

/** Each finding, under the timeline of the drill that showed it. */
export function describeCheck(summary: CheckSummary, results: readonly DrillResult[]): string {
  const runs = results.flatMap((drill) => ('run' in drill ? drill.run : []));
  const shown = summary.findings.map((finding, index, all) => {
    const run = runs.find(({ result }) => result.name === finding.drill);
    const isFirstOfDrill = all.findIndex(({ drill }) => drill === finding.drill) === index;
    const timeline =
      run &&
      isFirstOfDrill &&
      finding.severity !== 'note' &&
      run.history.requests.length > 0 &&
      drawTimeline(run.experiment, run.history);
    const evidence = run && isFirstOfDrill ? [describeRejections(run.result), describeLostWrites(run.result)] : [];
    return blocks(describeFinding(finding, `in ${finding.drill}`), timeline, ...evidence);
  });
  const worst = summary.findings.find(({ severity }) => severity !== 'note');
  return blocks(
    ...shown,
    ...results.map(describeDeath),
    summary.ignored.length > 0 && [
      paragraph('Ignored:'),
      ...summary.ignored.map(({ code, drill }) =>
        hanging(colour.dim('-'), `${code} (${drill ? `found in ${drill}` : 'not found'})`, 4),
      ),
    ],
    summary.notTried.length > 0 && [
      paragraph('Not tried:'),
      ...summary.notTried.map((gap) => hanging(colour.dim('-'), colour.dim(sanitise(gap)), 4)),
    ],
    [
      verdictLine(summary),
      ...(worst ? [`  ${colour.dim(`For fixes by language: exitdrill explain ${worst.code}`)}`] : []),
    ],
  );
}

const LOG_LINES_SHOWN = 12;

/** For a server that ended by itself, or never got ready: its last lines, and where the rest are. */
function describeDeath(drilled: DrillResult): string[] {
  if (!('run' in drilled)) return [];
  const { result, history } = drilled.run;
  const died = history.generations.find(({ exit, signals }) => exit && signals.length === 0);
  if (result.verdict === 'pass' || (!died && result.ending !== 'never-ready')) return [];
  const lines = history.all('logged').flatMap(({ generation, line }) => (generation === died?.number ? line : []));
  const lastLogLines = result.lastLogLines ?? lines.slice(-LOG_LINES_SHOWN);
  const advice = died?.exit && drilled.drill.adviceOnExit?.(died.exit);
  return [
    lastLog({ ...result, lastLogLines }) ?? [],
    `  ${colour.dim(`The whole log: ${sanitise(join(result.dir, RUN_FILES.log))}`)}`,
    advice ? paragraph(advice) : [],
  ].flat();
}
