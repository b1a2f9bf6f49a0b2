import { changedKeys } from '../../core/primitives/changed-keys.js';
import { type Direction, directionOf } from '../../judge/baseline/compare.js';
import { allSettings } from '../../judge/baseline/non-default-settings.js';
import { withTolerance } from '../../judge/baseline/tolerance.js';
import { type MetricValue, metricInfo } from '../../judge/metric.js';
import { METRICS } from '../../kinds/experiment/names.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import type { Rejudged } from './rejudge.js';

/** From run A to run B. */
export interface Diff {
  readonly settings: readonly { readonly key: string; readonly a: string | null; readonly b: string | null }[];
  readonly metrics: readonly {
    readonly metric: string;
    readonly a: MetricValue;
    readonly b: MetricValue;
    /** `noise`: a measured metric that moved by less than baselines tolerate. */
    readonly direction: Direction | 'noise';
  }[];
  readonly findings: { readonly gone: readonly string[]; readonly new: readonly string[] };
}

export function diffOf(a: Rejudged, b: Rejudged): Diff {
  const settingsOf = ({ recorded }: Rejudged): Record<string, string> =>
    recorded ? allSettings(recorded.experiment) : {};
  const onlyIn = (one: RunResult, other: RunResult): string[] =>
    one.findings.map(({ code }) => code).filter((code) => !other.findings.some((finding) => finding.code === code));
  const measured = a.result.world === 'real' || b.result.world === 'real';
  return {
    settings: changedKeys(settingsOf(a), settingsOf(b)),
    metrics: changedKeys<MetricValue>(a.result.metrics, b.result.metrics).map(({ key: metric, ...values }) => {
      const [low, high] = withTolerance(metric, [Number(values.a), Number(values.a)]);
      const info = metricInfo(metric, METRICS);
      const close = values.a !== null && values.b !== null && Number(values.b) >= low && Number(values.b) <= high;
      return {
        metric,
        ...values,
        direction: measured && info.varies && close ? 'noise' : directionOf(info, values.a, values.b),
      };
    }),
    findings: { gone: onlyIn(a.result, b.result), new: onlyIn(b.result, a.result) },
  };
}
