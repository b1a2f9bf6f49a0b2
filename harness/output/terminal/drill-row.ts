import type { Ran } from '../../commands/check/drill.js';
import type { DrillResult } from '../../commands/check/drill-result.js';
import { DRILLS } from '../../commands/check/drills/index.js';
import { formatDuration, formatNumber, pluralise } from '../../core/primitives/format.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import { describeWebSockets } from '../../kinds/http/websockets.js';
import { drillLosses } from '../text/drill-losses.js';
import { colour, hanging, OUTCOME_PAINT, SEVERITY_PAINT, verdictWord } from './style.js';

const NAME_WIDTH = Math.max(
  ...Object.values(DRILLS)
    .flat()
    .map(({ name }) => name.length),
);

/** One line for a drill, as soon as it is over. */
export function describeDrill(drilled: DrillResult, ignored: readonly FindingCode[]): string {
  const name = drilled.drill.name.padEnd(NAME_WIDTH);
  if ('skipped' in drilled) return hanging(colour.dim(`${name}  skipped`), colour.dim(drilled.skipped));
  const { verdict } = drilled.run.result;
  const label = `${name}  ${verdictWord(verdict)}${' '.repeat(Math.max(0, 'skipped'.length - verdict.length))}`;
  return hanging(label, factsOf(drilled, ignored).join(', '));
}

function factsOf({ drill, run, findings }: Extract<DrillResult, Ran>, ignored: readonly FindingCode[]): string[] {
  const { result, history } = run;
  const { metrics, ending } = result;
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
    ...findings.map(({ code, severity }) =>
      ignored.includes(code) ? colour.dim(`${code} (ignored)`) : SEVERITY_PAINT[severity](code),
    ),
  ];
  return facts.filter((fact) => typeof fact === 'string');
}
