import { groups } from 'd3-array';
import { DRILL_GROUPS, type DrillGroup, type Ran } from '../../commands/check/drill.js';
import { asDrill, type DrillResult } from '../../commands/check/drill-result.js';
import { formatNumber } from '../../core/primitives/format.js';
import type { Verdict } from '../../judge/verdict.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { findingLabel } from '../text/accepted-errors.js';
import { drillFacts } from '../text/drill-facts.js';
import { drillLosses } from '../text/drill-losses.js';
import { sanitise } from '../timeline/sanitise.js';
import { colour, hanging, OUTCOME_PAINT, SEVERITY_PAINT, verdictWord } from './style.js';

const HEADINGS: Readonly<Record<DrillGroup, string>> = {
  start: 'Start',
  running: 'Running',
  stop: 'Stop',
  crash: 'Crash',
};

/** More drills than this that were skipped for one reason share a row. */
const MOST_SKIPPED_ROWS = 2;

/** A row for each drill, under the part of the process's life that it is about. */
export function describeDrills(results: readonly DrillResult[], ignored: readonly FindingCode[]): string[] {
  const nameWidth = Math.max(...results.map(({ drill }) => drill.name.length));
  const row = (name: string, verdict: Verdict, text: string): string => {
    const padding = ' '.repeat(Math.max(0, 'skipped'.length - verdict.length));
    return verdict === 'skipped'
      ? hanging(colour.dim(`${name.padEnd(nameWidth)}  skipped`), colour.dim(text))
      : hanging(`${name.padEnd(nameWidth)}  ${verdictWord(verdict)}${padding}`, text);
  };
  const rowOf = (drilled: DrillResult): string => {
    if ('skipped' in drilled) return row(drilled.drill.name, 'skipped', drilled.skipped);
    const result = asDrill(drilled.run);
    return row(drilled.drill.name, result.verdict, factsOf(drilled, result, ignored).join(', '));
  };
  return DRILL_GROUPS.flatMap((group) => {
    const ofGroup = results.filter(({ drill }) => drill.group === group);
    const rows = groups(ofGroup, (drilled) => ('skipped' in drilled ? drilled.skipped : drilled)).flatMap(
      ([why, same]) =>
        typeof why === 'string' && same.length > MOST_SKIPPED_ROWS
          ? row(
              `${same.length} drills`,
              'skipped',
              `${same.map(({ drill }) => drill.name).join(', ')}; for each, ${why}`,
            )
          : same.map(rowOf),
    );
    return rows.length > 0 ? [colour.bold(HEADINGS[group]), ...rows] : [];
  });
}

function factsOf(
  { drill, run }: Extract<DrillResult, Ran>,
  result: RunResult,
  ignored: readonly FindingCode[],
): string[] {
  const { metrics, findings, gone = [] } = result;
  const { answered } = metrics;
  const facts = [
    answered && OUTCOME_PAINT.answered(`${formatNumber(answered)} answered`),
    ...drillLosses(result, findings, ignored).map(({ text, look }) => (look ? OUTCOME_PAINT[look] : colour.dim)(text)),
    ...drillFacts(drill, run),
    ...findings.map((finding) =>
      ignored.includes(finding.code)
        ? colour.dim(`${finding.code} (ignored)`)
        : (finding.acceptedBy ? colour.dim : SEVERITY_PAINT[finding.severity])(findingLabel(finding)),
    ),
    ...gone.map((name) => `${sanitise(name)} is gone`),
  ];
  return facts.filter((fact) => typeof fact === 'string');
}
