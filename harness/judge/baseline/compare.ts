import { hasDigest } from '../../core/config/secrets/digests.js';
import type { WorldName } from '../../core/history/events.js';
import { valueAt } from '../../core/primitives/key-path.js';
import type { JudgedExperiment } from '../judged-experiment.js';
import { type MetricInfo, type Metrics, type MetricValue, metricInfo } from '../metric.js';
import type { Baseline, ExperimentSource, Range, Runner } from './baseline.js';
import { inCurrentForm } from './masked-settings.js';
import { nonDefaultSettings, type SettingChange, settingChanges } from './non-default-settings.js';
import { gateOf, withTolerance } from './tolerance.js';

export type Direction = 'worse' | 'better' | 'changed';

export interface Difference {
  readonly metric: string;
  /** The accepted value of an exact metric, or the range of a varying one. */
  readonly baseline: MetricValue | Range;
  readonly now: MetricValue;
  readonly direction: Direction;
  /** Whether this difference fails the run. */
  readonly regression: boolean;
}

export interface Comparison {
  /** `incomplete`: the baseline lacks metrics that `accept` records. */
  readonly state: 'current' | 'stale' | 'incomplete' | 'missing';
  /** The settings that have changed since the baseline was accepted. */
  readonly staleSettings: readonly SettingChange[];
  readonly differences: readonly Difference[];
  /** Varying metrics that were measured, and have no range for this runner. */
  readonly ungated: readonly string[];
  /** Why the gate is weaker than it should be. Each is a failure under --require-baseline. */
  readonly notices: readonly string[];
}

export function compare(
  baseline: Baseline | undefined,
  experiment: JudgedExperiment,
  world: WorldName,
  metrics: Metrics,
  runner: Runner,
  { strict, source }: { readonly strict?: boolean; readonly source?: ExperimentSource } = {},
): Comparison {
  const flags = world === 'simulated' ? ' --sim' : runner.named ? ` --runner ${runner.label}` : '';
  const accept =
    source === 'object' ? '`acceptExperiment`' : `\`exitdrill accept ${source?.file ?? experiment.name}${flags}\``;
  const accepted = baseline && inCurrentForm(baseline, experiment)[world];
  if (!accepted) {
    const notices = [`there is no baseline for ${world} runs to compare with; ${accept} records one`];
    return { state: 'missing', staleSettings: [], differences: [], ungated: [], notices };
  }

  const ranges = world === 'real' ? baseline.real?.runners[runner.label] : {};
  // Include the baseline's metrics: an inspected metric that is no longer reported is a difference too.
  const gatedBy = (gate: 'exact' | 'range'): string[] =>
    Object.keys({ ...accepted.exact, ...metrics }).filter(
      (metric) => gateOf(metric, experiment, world, baseline.real?.varies) === gate,
    );
  const infoOf = (metric: string): MetricInfo => metricInfo(metric, experiment.definition.metrics);
  const staleSettings = settingChanges(accepted.settings, nonDefaultSettings(experiment, world));
  const ungated = gatedBy('range').filter((metric) => metrics[metric] !== null && !ranges?.[metric]);
  // One range may be absent because nothing was measured for it then. A section with none has been emptied.
  const lacking = [
    ...gatedBy('exact').filter((metric) => accepted.exact[metric] === undefined),
    ...(ranges && Object.keys(ranges).length === 0 ? ungated : []),
  ];
  const notices = [
    ...(lacking.length > 0 ? [`the baseline lacks ${lacking.join(', ')}; ${accept} renews it`] : []),
    ...(staleSettings.length > 0
      ? [
          `the baseline was made with other settings (${staleSettings.map(describeChange).join('; ')}); ${accept} renews it`,
        ]
      : []),
    ...(runner.named && !ranges
      ? [`the baseline has no ranges for the runner "${runner.label}"; ${accept} records them`]
      : strict && ungated.length > 0
        ? [
            `the baseline has no range for ${ungated.join(', ')} on the runner "${runner.label}"; ${accept} records ranges`,
          ]
        : []),
  ];
  // A baseline allows none of what it has no count for, so deleting a line never lifts a gate on losses.
  const isUnallowedHarm = (metric: string): boolean =>
    Boolean(metrics[metric]) &&
    infoOf(metric).better === 'lower' &&
    !/(Ms|MiB)$/.test(metric) &&
    valueAt(experiment.settings.expect, metric.split('.')) === undefined;
  const exactDifference = (metric: string): Difference[] => {
    const [before, now = null] = [accepted.exact[metric], metrics[metric]];
    if (before === undefined)
      return isUnallowedHarm(metric) ? [{ metric, baseline: null, now, direction: 'worse', regression: true }] : [];
    if (before === now) return [];
    return [{ metric, baseline: before, now, direction: directionOf(infoOf(metric), before, now), regression: true }];
  };
  const rangeDifference = (metric: string): Difference[] => {
    const [range, now = null] = [ranges?.[metric], metrics[metric]];
    if (!range) return [];
    const [low, high] = withTolerance(metric, range);
    if (now !== null && Number(now) >= low && Number(now) <= high) return [];
    const direction = directionOf(infoOf(metric), range[0], now);
    return [{ metric, baseline: range, now, direction, regression: direction === 'worse' }];
  };

  return {
    state: staleSettings.length > 0 ? 'stale' : lacking.length > 0 ? 'incomplete' : 'current',
    staleSettings,
    differences: [...gatedBy('exact').flatMap(exactDifference), ...gatedBy('range').flatMap(rangeDifference)],
    ungated,
    notices,
  };
}

export function directionOf({ better }: MetricInfo, before: MetricValue, now: MetricValue): Direction {
  if (better === 'neither' || before === null || now === null) return 'changed';
  return Number(now) > Number(before) === (better === 'higher') ? 'better' : 'worse';
}

function describeChange({ key, baseline, now }: SettingChange): string {
  if ([baseline, now].some((value) => value && hasDigest(value)))
    return `${key} ${baseline === null ? 'is now set' : now === null ? 'is no longer set' : 'has changed'}`;
  return `${key} was ${baseline ?? 'not set'}, is now ${now ?? 'not set'}`;
}

export function describeDifference({ metric, baseline, now }: Difference): string {
  const before = Array.isArray(baseline) ? [...new Set(baseline)].join(' to ') : (baseline ?? 'not measured');
  return `${metric} ${before} → ${now ?? 'not measured'}`;
}
