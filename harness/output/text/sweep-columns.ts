import { metricInfo, OF_SITES } from '../../judge/metric.js';
import { METRICS } from '../../kinds/experiment/names.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { outcomeCounts } from '../timeline/outcomes.js';

/** Times always differ between real runs, so a time gets a column only if it varies by this much. */
const NOTABLE = { share: 0.25, least: 30 } as const;

/** The outcomes, and every other metric that varies across the sweep. */
export function sweepColumns(rows: readonly RunResult[]): string[] {
  const outcomes = rows.flatMap(outcomeCounts).map(({ outcome }): string => outcome);
  return [...new Set(rows.flatMap(({ metrics }) => Object.keys(metrics)))].filter((metric) => {
    const values = rows.map(({ metrics }) => Number(metrics[metric]));
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const { varies } = metricInfo(metric, METRICS);
    const noise = varies === 'always' && rows[0]?.world === 'real' ? Math.max(NOTABLE.least, low * NOTABLE.share) : 0;
    return outcomes.includes(metric) || (varies !== 'harness' && !metric.startsWith(OF_SITES) && high - low > noise);
  });
}
