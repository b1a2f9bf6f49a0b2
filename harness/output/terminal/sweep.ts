import type { RunResult } from '../../kinds/experiment/result.js';
import { sweepColumns } from '../text/sweep-columns.js';
import { sanitise } from '../timeline/sanitise.js';
import { firstCrash } from './exits.js';
import { heading, verdictLine } from './run.js';
import { blocks, colour, SEVERITY_PAINT } from './style.js';
import { table } from './table.js';

export function describeSweep(rows: readonly RunResult[]): string {
  const [first] = rows;
  if (!first) return '';
  const columns = sweepColumns(rows);
  const cells = rows.map(({ values = {}, metrics, findings, verdict, disturbance }) => [
    ...Object.values(values).map(sanitise),
    ...columns.map((metric) => String(metrics[metric] ?? '-')),
    [
      ...findings.map(({ code, severity }) => SEVERITY_PAINT[severity](code)),
      ...(verdict === 'pass' && disturbance.state === 'disturbed' ? [colour.dim('(the machine was busy)')] : []),
      ...(verdict === 'pass' ? [] : [colour.dim(`(${verdict})`)]),
    ].join(' '),
  ]);
  const failures = rows
    .filter(({ verdict }) => verdict !== 'pass')
    .map(({ verdict, values = {}, reason }) =>
      verdictLine({ verdict, reason: `at ${Object.values(values).join(', ')}: ${reason}` }),
    );
  return blocks(
    heading(first),
    table([...Object.keys(first.values ?? {}).map(sanitise), ...columns, 'findings'], cells),
    firstCrash(rows),
    failures,
  );
}
