import type { WorldName } from '../../core/history/events.js';
import type { JudgedExperiment } from '../judged-experiment.js';
import { metricInfo } from '../metric.js';
import type { Range } from './baseline.js';

const TOLERATED_SHARE = 0.25;
const LEAST_TOLERANCE = { Ms: 30, MiB: 10, count: 1 } as const;

/** How a baseline gates a metric: by exact value, by range if it varies, or not at all if it measures the harness. */
export function gateOf(
  metric: string,
  experiment: JudgedExperiment,
  world: WorldName,
  foundToVary: readonly string[] = [],
): 'exact' | 'range' | 'none' {
  const { varies } = metricInfo(metric, experiment.definition.metrics);
  if (varies === 'harness') return 'none';
  const isRanged = varies === 'always' || saidToVary(metric, experiment) || foundToVary.includes(metric);
  return world === 'real' && isRanged ? 'range' : 'exact';
}

export function saidToVary(metric: string, { settings }: JudgedExperiment): boolean {
  return settings.varies?.includes(metric) ?? false;
}

export function withTolerance(metric: string, [low, high]: Range): Range {
  const least = LEAST_TOLERANCE[metric.endsWith('Ms') ? 'Ms' : metric.endsWith('MiB') ? 'MiB' : 'count'];
  return [low - Math.max(least, low * TOLERATED_SHARE), high + Math.max(least, high * TOLERATED_SHARE)];
}
