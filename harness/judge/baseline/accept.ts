import type { WorldName } from '../../history/events.js';
import type { JudgedExperiment } from '../checks.js';
import type { Metrics } from '../metric.js';
import { BASELINE_VERSION, type Baseline, type Range } from './baseline.js';
import { nonDefaultSettings, settingChanges, withDigestedQueries } from './non-default-settings.js';
import { gateOf, withTolerance } from './tolerance.js';

/** Metrics that would be gated exactly, yet differ between these runs. */
export function unsteadyMetrics(experiment: JudgedExperiment, world: WorldName, samples: readonly Metrics[]): string[] {
  return namesIn(samples).filter(
    (metric) =>
      gateOf(metric, experiment, world) === 'exact' && new Set(samples.map((sample) => sample[metric])).size > 1,
  );
}

/** The baseline with these runs accepted. The other world and other runners keep their values. */
export function withAccepted(
  previous: Baseline | undefined,
  experiment: JudgedExperiment,
  world: WorldName,
  samples: readonly Metrics[],
  runnerLabel: string,
): Baseline {
  const gatedBy = (gate: 'exact' | 'range'): string[] =>
    namesIn(samples).filter((metric) => gateOf(metric, experiment, world) === gate);
  const settings = nonDefaultSettings(experiment, world);
  const exact = Object.fromEntries(gatedBy('exact').map((metric) => [metric, samples[0]?.[metric] ?? null]));
  const [real, simulated] = [digested(previous?.real), digested(previous?.simulated)];
  if (world === 'simulated') return { version: BASELINE_VERSION, real, simulated: { settings, exact } };

  // Drop other runners' ranges if the settings have changed, since those ranges no longer apply.
  const runners = real && settingChanges(real.settings, settings).length === 0 ? real.runners : {};
  const ranges = gatedBy('range').flatMap((metric) => {
    const values = samples.flatMap((sample) => ((sample[metric] ?? null) === null ? [] : [Number(sample[metric])]));
    return values.length === 0 ? [] : [[metric, rangeFor(metric, values, runners[runnerLabel]?.[metric])]];
  });
  return {
    version: BASELINE_VERSION,
    real: { settings, exact, runners: { ...runners, [runnerLabel]: Object.fromEntries(ranges) } },
    simulated,
  };
}

function rangeFor(metric: string, values: readonly number[], previous: Range | undefined): Range {
  const sampled: Range = [Math.min(...values), Math.max(...values)];
  if (!previous) return sampled;
  const [low, high] = withTolerance(metric, previous);
  return sampled[0] >= low && sampled[1] <= high ? previous : sampled;
}

const digested = <Section extends { settings: Record<string, string> }>(section?: Section): Section | undefined =>
  section && { ...section, settings: withDigestedQueries(section.settings) };

const namesIn = (samples: readonly Metrics[]): string[] => [...new Set(samples.flatMap(Object.keys))];
