import type { Ran } from '../../commands/check/drill.js';
import { asDrill, type DrillResult } from '../../commands/check/drill-result.js';
import { SUBJECTS } from '../../commands/check/subjects/index.js';
import { formatDuration, formatNumber, pluralise } from '../../core/primitives/format.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { describeWebSockets } from '../../kinds/http/websockets.js';
import { findingLabel } from '../text/accepted-errors.js';
import { drillLosses } from '../text/drill-losses.js';
import { colour, hanging, OUTCOME_PAINT, SEVERITY_PAINT, verdictWord } from './style.js';

const NAME_WIDTH = Math.max(
  ...Object.values(SUBJECTS)
    .flatMap(({ drills }) => drills)
    .map(({ name }) => name.length),
);

/** One line for a drill, as soon as it is over. */
export function describeDrill(drilled: DrillResult, ignored: readonly FindingCode[]): string {
  const name = drilled.drill.name.padEnd(NAME_WIDTH);
  if ('skipped' in drilled) return hanging(colour.dim(`${name}  skipped`), colour.dim(drilled.skipped));
  const result = asDrill(drilled.run);
  const { verdict } = result;
  const label = `${name}  ${verdictWord(verdict)}${' '.repeat(Math.max(0, 'skipped'.length - verdict.length))}`;
  return hanging(label, factsOf(drilled, result, ignored).join(', '));
}

function factsOf(
  { drill, run }: Extract<DrillResult, Ran>,
  result: RunResult,
  ignored: readonly FindingCode[],
): string[] {
  const { history } = run;
  const { metrics, ending, findings, gone = [] } = result;
  const { answered, stopMs, graceKills, downtimeMs } = metrics;
  const hangUps = history.all('hung-up').filter(({ midway }) => midway).length;
  const reload = history.all('reload-ended').find(({ replaced }) => replaced);
  const facts = [
    answered && OUTCOME_PAINT.answered(`${formatNumber(answered)} answered`),
    ...drillLosses(result, findings, ignored).map(({ text, look }) => (look ? OUTCOME_PAINT[look] : colour.dim)(text)),
    ...describeWebSockets(history),
    hangUps && `${pluralise(hangUps, 'client')} hung up`,
    reload && `${pluralise(reload.ended, 'worker')} replaced`,
    ending === 'never-ready' && 'never got ready',
    ...(drill.facts?.(run) ?? []),
    stopMs && `${graceKills ? 'killed after' : 'exited in'} ${formatDuration(stopMs)}`,
    ending === 'complete' && downtimeMs && !drill.omitsDowntime && `down for ${formatDuration(downtimeMs)}`,
    ...findings.map((finding) =>
      ignored.includes(finding.code)
        ? colour.dim(`${finding.code} (ignored)`)
        : (finding.acceptedBy ? colour.dim : SEVERITY_PAINT[finding.severity])(findingLabel(finding)),
    ),
    ...gone.map((code) => `${code} is gone`),
  ];
  return facts.filter((fact) => typeof fact === 'string');
}
