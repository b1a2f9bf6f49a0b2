import type { DrillResult } from '../../check/check.js';
import { DRILLS } from '../../check/drills.js';
import { type CheckSummary, isServerFinding } from '../../check/summary.js';
import type { RunResult } from '../../experiment/result.js';
import type { LossGroup } from '../../judge/loss-group.js';
import { formatDuration, formatNumber } from '../../primitives/format.js';
import { sum } from '../../primitives/statistics.js';
import { sanitise } from '../../timeline/sanitise.js';
import { describeFinding } from './findings.js';
import { lastLog, verdictLine } from './run.js';
import { blocks, colour, hanging, OUTCOME_PAINT, type Paint, paragraph, SEVERITY_PAINT, verdictWord } from './style.js';
import { drawTimeline } from './timeline.js';

const NAME_WIDTH = Math.max(...DRILLS.map(({ name }) => name.length));

/** One line for a drill, as soon as it is over. */
export function describeDrill(drill: DrillResult): string {
  const name = drill.written.name.padEnd(NAME_WIDTH);
  if ('skipped' in drill) return hanging(colour.dim(`${name}  skipped`), colour.dim(drill.skipped));
  const { result, history } = drill.run;
  const label = `${name}  ${verdictWord(result.verdict)}${' '.repeat(Math.max(0, 'skipped'.length - result.verdict.length))}`;
  return hanging(label, factsOf(result, history.generations[0]?.readyMs).join(', '));
}

function factsOf(result: RunResult, readyMs: number | undefined): string[] {
  const { name, metrics, ending, findings } = result;
  const { stopMs, graceKills, downtimeMs, latencyP50Ms } = metrics;
  const facts = [
    ...outcomesOf(result),
    ending === 'never-ready' && 'never got ready',
    name === 'control' && readyMs && `ready in ${formatDuration(readyMs)}`,
    name === 'control' && latencyP50Ms && `${formatDuration(latencyP50Ms)} a request`,
    stopMs && `${graceKills ? 'killed after' : 'exited in'} ${formatDuration(stopMs)}`,
    ending === 'complete' && downtimeMs && name !== 'liveness' && `down for ${formatDuration(downtimeMs)}`,
    ...findings.filter(isServerFinding).map(({ code, severity }) => SEVERITY_PAINT[severity](code)),
  ];
  return facts.filter((fact) => typeof fact === 'string');
}

/** No server can answer through SIGKILL, or once it has stopped listening, so those losses are not painted as faults. */
function outcomesOf({ metrics, losses }: RunResult): string[] {
  const countOf = (matches: (group: LossGroup) => boolean): number =>
    sum(losses.filter(matches).map(({ count }) => count));
  const killed = countOf(({ fellTo }) => fellTo === 'kill');
  const late = countOf(({ cause, fellTo }) => cause === 'refused' && (fellTo === 'stop' || fellTo === 'down'));
  const counts: [count: number | null | undefined, what: string, paint: Paint][] = [
    [metrics.answered, 'answered', OUTCOME_PAINT.answered],
    [metrics.rejected, 'rejected', OUTCOME_PAINT.rejected],
    [(metrics.dropped ?? 0) - killed - late, 'dropped', OUTCOME_PAINT.dropped],
    [killed, 'lost to the kill', colour.dim],
    [late, 'refused once it had closed', colour.dim],
  ];
  return counts.flatMap(([count, what, paint]) => (count ? paint(`${formatNumber(count)} ${what}`) : []));
}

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
    return blocks(describeFinding(finding, `in ${finding.drill}`), timeline);
  });
  const worst = summary.findings.find(({ severity }) => severity !== 'note');
  return blocks(
    ...shown,
    ...runs.map(({ result }) => lastLog(result)),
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
