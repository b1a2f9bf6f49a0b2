import { greatest, sort } from 'd3-array';
import type { Metrics } from '../../judge/metric.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';

/** Which metrics a page shows, and which one it asks a student to predict. */

const MOST_METRICS = 8;
/** Harm that the outcomes do not tell: an expired message may be restored, and a delivered one may leave a stale key. */
const HARMS = ['missing', 'staleKeys', 'duplicates', 'evicted'];
/** What stands between an outcome and its harm. */
const REPAIRS = ['restored', 'copyWrites'];

export interface Samples {
  readonly own: Metrics;
  /** For each control, the runs at its ends. */
  readonly byControl: readonly (readonly Metrics[])[];
}

const controlsMoving = (metric: string, { own, byControl }: Samples): number =>
  byControl.filter((runs) => runs.some((run) => run[metric] !== own[metric])).length;

/** The loss that the most controls move. Where they move none, a figure that the experiment expects. */
export function metricToPredict({ definition }: Experiment, expected: readonly string[], samples: Samples): string {
  const failures = Object.keys(definition.unit.outcomes).slice(1).reverse();
  const moved = (metric: string): number => controlsMoving(metric, samples);
  const mostMoved = (metrics: readonly string[]): string | undefined => greatest(metrics.filter(moved), moved);
  // Among equals, one that the page opens with comes first.
  const losses = sort([...failures, ...HARMS], (metric) => !samples.own[metric]);
  return mostMoved(losses) ?? mostMoved(expected) ?? failures[0] ?? '';
}

/** Those beside the outcomes and the predicted metric. */
export function metricsToShow(
  { definition }: Experiment,
  predicted: string,
  expected: readonly string[],
  samples: Samples,
): string[] {
  const moved = [...HARMS, ...REPAIRS].filter((metric) => controlsMoving(metric, samples) > 0);
  return [...new Set([...moved, ...expected])]
    .filter((metric) => metric !== predicted && metric in definition.metrics && !(metric in definition.unit.outcomes))
    .slice(0, MOST_METRICS);
}
