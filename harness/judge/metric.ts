import type { Label } from '../core/primitives/label.js';

/** Null: not measured. */
export type MetricValue = number | boolean | null;

/** By name. A kind's own names have exact types. */
export type Metrics<Known extends string = never> = Readonly<Record<string, MetricValue>> & {
  readonly [Name in Known]?: Name extends 'gaveUp' ? boolean : number | null;
};

export interface MetricInfo {
  /** Which way is an improvement. */
  readonly better: 'higher' | 'lower' | 'neither';
  /** `always`: differs between any two real runs, as times and RSS do. `harness`: measures the harness, not the worker. */
  readonly varies?: 'always' | 'harness';
}

/** The prefix of a user's own metrics, so that none can clash with a metric added later. */
export const INSPECTED = 'inspected.';

/** The prefix of one site's metrics, as in `sites.west.enqueueMs`. */
export const OF_SITES = 'sites.';
const withoutSite = (metric: string): string => metric.replace(/^sites\..*\./, '');

export interface Metric extends MetricInfo {
  readonly label: Label;
  /** The decimals that a mean or a ratio is worked out to, so that a whole one can show them too. */
  readonly digits?: number;
  /** Where it is measured, it must be zero, unless `expect` names the metric, or requires or ignores this finding. */
  readonly zeroUnless?: string;
}

/** A time that was measured, as against one that the policy decided. */
export const isMeasuredTime = (metric: string, known: Readonly<Record<string, MetricInfo>>): boolean =>
  metric.endsWith('Ms') && metricInfo(metric, known).varies !== undefined;

/** A user's own metric is unknown. If its name ends in Ms, it is taken to vary and to be better low. */
export function metricInfo(metric: string, known: Readonly<Record<string, MetricInfo>>): MetricInfo {
  const ofUnknown: MetricInfo = metric.endsWith('Ms') ? { better: 'lower', varies: 'always' } : { better: 'neither' };
  return known[withoutSite(metric)] ?? ofUnknown;
}
