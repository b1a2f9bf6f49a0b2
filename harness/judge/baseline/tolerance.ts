import type { Experiment } from '../../experiment/experiment.js';
import type { WorldName } from '../../history/events.js';
import { metricInfo } from '../kinds.js';
import type { Range } from './baseline.js';

const TOLERATED_SHARE = 0.25;
const LEAST_TOLERANCE = { Ms: 30, MiB: 10, count: 1 } as const;

/** Exact metrics must not move at all. Varying ones keep a range. The harness's own figures are never kept. */
export function gateOf(metric: string, experiment: Experiment, world: WorldName): 'exact' | 'range' | 'none' {
  const { varies } = metricInfo(metric);
  if (varies === 'harness') return 'none';
  return world === 'real' && (varies === 'always' || saidToVary(metric, experiment)) ? 'range' : 'exact';
}

export function saidToVary(metric: string, { settings }: Experiment): boolean {
  return 'varies' in settings && (settings.varies ?? []).some((name) => name === metric);
}

export function withTolerance(metric: string, [low, high]: Range): Range {
  const least = LEAST_TOLERANCE[metric.endsWith('Ms') ? 'Ms' : metric.endsWith('MiB') ? 'MiB' : 'count'];
  return [low - Math.max(least, low * TOLERATED_SHARE), high + Math.max(least, high * TOLERATED_SHARE)];
}
