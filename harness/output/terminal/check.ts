import type { DrillResult } from '../../commands/check/drill-result.js';
import type { CheckSummary } from '../../commands/check/summary.js';
import { sanitise } from '../timeline/sanitise.js';
import { describeLostWrites, describeRejections } from './evidence.js';
import { exitsOfDrills } from './exits.js';
import { describeFinding } from './findings.js';
import { verdictLine } from './run.js';
import { blocks, colour, hanging, paragraph } from './style.js';
import { drawTimeline } from './timeline.js';

/** Each finding, between the exits and the timeline of the drill that showed it. */
export function describeCheck(summary: CheckSummary, results: readonly DrillResult[]): string {
  const runs = results.flatMap((drill) => ('run' in drill ? drill.run : []));
  const exits = exitsOfDrills(summary.runs);
  const exitsIn = (name: string): string => {
    const drilled = results.find(({ drill }) => drill.name === name);
    return blocks(exits.get(name), drilled && exits.get(name) && adviceOnExit(drilled));
  };
  const withoutFindings = summary.runs.filter(({ findings }) => findings.length === 0);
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
    return blocks(
      isFirstOfDrill && exitsIn(finding.drill),
      describeFinding(finding, `in ${finding.drill}`),
      timeline,
      ...evidence,
    );
  });
  const worst = summary.findings.find(({ severity }) => severity !== 'note');
  return blocks(
    ...withoutFindings.map(({ name }) => exitsIn(name)),
    ...shown,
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

function adviceOnExit(drilled: DrillResult): string | undefined {
  if (!('run' in drilled) || drilled.run.result.verdict === 'pass') return undefined;
  const died = drilled.run.history.generations.find(({ exit, signals }) => exit && signals.length === 0);
  const advice = died?.exit && drilled.drill.adviceOnExit?.(died.exit);
  return advice && paragraph(advice);
}
