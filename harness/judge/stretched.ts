/** Which metrics of a stretched run may gate. Counts and the policy's own delays do; what was measured does not. */

import type { Comparison } from './baseline/compare.js';
import type { JudgedExperiment } from './judged-experiment.js';
import { isMeasuredTime, type Metrics } from './metric.js';

/** Times and RSS. */
export const measuredMetrics = ({ definition: { metrics } }: JudgedExperiment): string[] =>
  Object.keys(metrics).filter((metric) => metrics[metric]?.varies);

export function withoutTimes(metrics: Metrics, { definition }: JudgedExperiment): Metrics {
  return Object.fromEntries(
    Object.entries(metrics).map(([name, value]) => [name, isMeasuredTime(name, definition.metrics) ? null : value]),
  );
}

/** A measured metric that is worse than its range stays listed, as no regression: it can still keep the run from passing. */
export function ofStretchedRun(comparison: Comparison, experiment: JudgedExperiment): Comparison {
  const measured = measuredMetrics(experiment);
  const differences = comparison.differences.flatMap((difference) => {
    if (!measured.includes(difference.metric)) return difference;
    return difference.direction === 'worse' ? { ...difference, regression: false } : [];
  });
  return { ...comparison, differences };
}
