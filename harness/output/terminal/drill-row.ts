import type { DrillResult } from '../../commands/check/drill-result.js';
import { DRILLS } from '../../commands/check/drills.js';
import type { History } from '../../core/history/history.js';
import { formatDuration, formatNumber, pluralise } from '../../core/primitives/format.js';
import type { FindingCode, KnownFinding } from '../../kinds/experiment/names.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { describeWebSockets } from '../../kinds/http/websockets.js';
import { drillLosses } from '../text/drill-losses.js';
import { colour, hanging, OUTCOME_PAINT, SEVERITY_PAINT, verdictWord } from './style.js';

const NAME_WIDTH = Math.max(...DRILLS.map(({ name }) => name.length));

/** One line for a drill, as soon as it is over. */
export function describeDrill(drill: DrillResult, ignored: readonly FindingCode[]): string {
  const name = drill.written.name.padEnd(NAME_WIDTH);
  if ('skipped' in drill) return hanging(colour.dim(`${name}  skipped`), colour.dim(drill.skipped));
  const { result, history } = drill.run;
  const label = `${name}  ${verdictWord(result.verdict)}${' '.repeat(Math.max(0, 'skipped'.length - result.verdict.length))}`;
  return hanging(label, factsOf(result, drill.findings, ignored, history).join(', '));
}

function factsOf(
  result: RunResult,
  findings: readonly KnownFinding[],
  ignored: readonly FindingCode[],
  history: History,
): string[] {
  const { name, metrics, ending } = result;
  const { answered, stopMs, graceKills, downtimeMs, latencyP50Ms } = metrics;
  const readyMs = history.generations[0]?.readyMs;
  const hangUps = history.all('hung-up').filter(({ midway }) => midway).length;
  const reload = history.all('reload-ended').find(({ replaced }) => replaced);
  const facts = [
    answered && OUTCOME_PAINT.answered(`${formatNumber(answered)} answered`),
    ...drillLosses(result, findings, ignored).map(({ text, look }) => (look ? OUTCOME_PAINT[look] : colour.dim)(text)),
    ...describeWebSockets(history),
    hangUps && `${pluralise(hangUps, 'client')} hung up`,
    reload && `${pluralise(reload.ended, 'worker')} replaced`,
    ending === 'never-ready' && 'never got ready',
    name === 'control' && readyMs && `ready in ${formatDuration(readyMs - (history.generations[0]?.spawnedMs ?? 0))}`,
    name === 'control' && latencyP50Ms && `${formatDuration(latencyP50Ms)} a request`,
    stopMs && `${graceKills ? 'killed after' : 'exited in'} ${formatDuration(stopMs)}`,
    ending === 'complete' && downtimeMs && name !== 'liveness' && `down for ${formatDuration(downtimeMs)}`,
    ...findings.map(({ code, severity }) =>
      ignored.includes(code) ? colour.dim(`${code} (ignored)`) : SEVERITY_PAINT[severity](code),
    ),
  ];
  return facts.filter((fact) => typeof fact === 'string');
}
