import { METRICS } from '../../experiment/names.js';
import type { RunResult } from '../../experiment/result.js';
import { metricInfo, OF_SITES } from '../../judge/metric.js';
import { outcomeCounts } from '../../timeline/outcomes.js';
import { sanitise } from '../../timeline/sanitise.js';
import { heading, verdictLine } from './run.js';
import { blocks, colour, SEVERITY_PAINT } from './style.js';
import { table } from './table.js';

/** Times always differ between real runs, so a time gets a column only if it varies by this much. */
const NOTABLE = { share: 0.25, least: 30 } as const;

/** The outcomes, and every other metric that varies across the sweep. */
function sweepColumns(rows: readonly RunResult[]): string[] {
  const outcomes = rows.flatMap(outcomeCounts).map(({ outcome }): string => outcome);
  return [...new Set(rows.flatMap(({ metrics }) => Object.keys(metrics)))].filter((metric) => {
    const values = rows.map(({ metrics }) => Number(metrics[metric]));
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const { varies } = metricInfo(metric, METRICS);
    const noise = varies === 'always' && rows[0]?.world === 'real' ? Math.max(NOTABLE.least, low * NOTABLE.share) : 0;
    return outcomes.includes(metric) || (varies !== 'harness' && !metric.startsWith(OF_SITES) && high - low > noise);
  });
}

export function describeSweep(rows: readonly RunResult[]): string {
  const [first] = rows;
  if (!first) return '';
  const columns = sweepColumns(rows);
  const cells = rows.map(({ values = {}, metrics, findings, verdict, disturbance }) => [
    ...Object.values(values).map(sanitise),
    ...columns.map((metric) => String(metrics[metric] ?? '-')),
    [
      ...findings.map(({ code, severity }) => SEVERITY_PAINT[severity](code)),
      ...(verdict === 'pass' && disturbance.state === 'disturbed' ? [colour.dim('(disturbed)')] : []),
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
    failures,
  );
}
