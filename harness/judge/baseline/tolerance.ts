import type { Experiment } from '../../experiment/experiment.js';
import type { MetricName } from '../../experiment/vocabulary.js';
import type { WorldName } from '../../history/events.js';
import { METRICS } from '../metrics.js';
import type { Range } from './baseline.js';

const TOLERATED_SHARE = 0.25;
const LEAST_TOLERANCE = { Ms: 30, MiB: 10, count: 1 } as const;

/** Exact metrics must not move at all. Varying ones keep a range. The harness's own figures are never kept. */
export function gateOf(metric: MetricName, experiment: Experiment, world: WorldName): 'exact' | 'range' | 'none' {
  const { varies } = METRICS[metric];
  if (varies === 'harness') return 'none';
  return world === 'real' && (varies === 'always' || experiment.settings.varies?.includes(metric)) ? 'range' : 'exact';
}

export function withTolerance(metric: MetricName, [low, high]: Range): Range {
  const least = LEAST_TOLERANCE[metric.endsWith('Ms') ? 'Ms' : metric.endsWith('MiB') ? 'MiB' : 'count'];
  return [low - Math.max(least, low * TOLERATED_SHARE), high + Math.max(least, high * TOLERATED_SHARE)];
}
