import type { Label } from '../primitives/label.js';

/** Null: not measured. */
export type MetricValue = number | boolean | null;

/** By name. A kind's own names have exact types. */
export type Metrics<Known extends string = never> = Readonly<Record<string, MetricValue>> & {
  readonly [Name in Known]?: Name extends 'gaveUp' ? boolean : number | null;
};

export interface MetricInfo {
  /** Which way is an improvement. */
  readonly better: 'higher' | 'lower' | 'neither';
  /** Times and RSS differ between any two real runs. `harness` marks a figure that is not about the worker at all. */
  readonly varies?: 'always' | 'harness';
}

/** What the names of a user's own metrics begin with, so that none can clash with one that we add later. */
export const INSPECTED = 'inspected.';

/** The same for the metrics of one site, as in `sites.west.enqueueMs`. */
export const OF_SITES = 'sites.';
export const withoutSite = (metric: string): string => metric.replace(/^sites\..*\./, '');

export interface Metric extends MetricInfo {
  readonly label: Label;
}

/** Of a user's own metric, all that is known is that a time varies, and is better short. */
export function metricInfo(metric: string, known: Readonly<Record<string, MetricInfo>>): MetricInfo {
  const ofUnknown: MetricInfo = metric.endsWith('Ms') ? { better: 'lower', varies: 'always' } : { better: 'neither' };
  return known[withoutSite(metric)] ?? ofUnknown;
}
