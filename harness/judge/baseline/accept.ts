import type { WorldName } from '../../history/events.js';
import { mapDefined } from '../../primitives/amounts.js';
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

/** The baseline with these runs accepted. The other world and other runners keep their values, and so does this runner if `rangeSamples` is empty. */
export function withAccepted(
  previous: Baseline | undefined,
  experiment: JudgedExperiment,
  world: WorldName,
  samples: readonly Metrics[],
  runnerLabel: string,
  rangeSamples = samples,
): Baseline {
  const gatedBy = (gate: 'exact' | 'range'): string[] =>
    namesIn(samples).filter((metric) => gateOf(metric, experiment, world) === gate);
  const settings = nonDefaultSettings(experiment, world);
  const exact = Object.fromEntries(gatedBy('exact').map((metric) => [metric, samples[0]?.[metric] ?? null]));
  const [real, simulated] = [digested(previous?.real), digested(previous?.simulated)];
  if (world === 'simulated') return { version: BASELINE_VERSION, real, simulated: { settings, exact } };

  // Drop other runners' ranges if the settings have changed, since those ranges no longer apply.
  const runners = real && settingChanges(real.settings, settings).length === 0 ? real.runners : {};
  const ranges = gatedBy('range').flatMap((metric): [string, Range][] => {
    const values = rangeSamples.flatMap((sample) =>
      (sample[metric] ?? null) === null ? [] : [Number(sample[metric])],
    );
    return values.length === 0 ? [] : [[metric, [Math.min(...values), Math.max(...values)]]];
  });
  const isKept = rangeSamples.length === 0 || fitsAll(ranges, runners[runnerLabel]);
  return {
    version: BASELINE_VERSION,
    real: { settings, exact, runners: isKept ? runners : { ...runners, [runnerLabel]: Object.fromEntries(ranges) } },
    simulated,
  };
}

/** Ranges are kept or renewed together, since `answered` from one set of runs may contradict `dropped` from another. */
function fitsAll(
  sampled: readonly (readonly [string, Range])[],
  previous: Readonly<Record<string, Range>> | undefined,
): boolean {
  if (!previous || Object.keys(previous).length !== sampled.length) return false;
  return sampled.every(([metric, [least, most]]) => {
    const [low, high] = mapDefined(previous[metric], (range) => withTolerance(metric, range)) ?? [Infinity, -Infinity];
    return least >= low && most <= high;
  });
}

const digested = <Section extends { settings: Record<string, string> }>(section?: Section): Section | undefined =>
  section && { ...section, settings: withDigestedQueries(section.settings) };

const namesIn = (samples: readonly Metrics[]): string[] => [...new Set(samples.flatMap(Object.keys))];
