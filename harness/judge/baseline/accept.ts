import type { WorldName } from '../../core/history/events.js';
import { mapDefined } from '../../core/primitives/amounts.js';
import type { JudgedExperiment } from '../judged-experiment.js';
import type { Metrics } from '../metric.js';
import { BASELINE_VERSION, type Baseline, type Range } from './baseline.js';
import { inCurrentForm } from './masked-settings.js';
import { nonDefaultSettings, settingChanges } from './non-default-settings.js';
import { gateOf, withTolerance } from './tolerance.js';

/** What else the runs of one `accept` came to, besides the samples of their exact metrics. */
export interface Sampled {
  /** The names of the errors. */
  readonly findings?: readonly string[];
  /** By default, the same samples. */
  readonly rangeSamples?: readonly Metrics[];
  /** The samples for the ranges come from a busy machine. */
  readonly busy?: boolean;
  /** Counts that get a range, though `varies` does not list them. */
  readonly varies?: readonly string[];
}

/** Metrics that would be gated exactly, yet differ between these runs. */
export function unsteadyMetrics(
  experiment: JudgedExperiment,
  world: WorldName,
  samples: readonly Metrics[],
  varies?: readonly string[],
): string[] {
  return namesIn(samples).filter(
    (metric) =>
      gateOf(metric, experiment, world, varies) === 'exact' &&
      new Set(samples.map((sample) => sample[metric])).size > 1,
  );
}

/** The baseline with these runs accepted. The other world and other runners keep their values. */
export function withAccepted(
  previous: Baseline | undefined,
  experiment: JudgedExperiment,
  world: WorldName,
  samples: readonly Metrics[],
  runnerLabel: string,
  { findings = [], rangeSamples = samples, busy = false, varies = [] }: Sampled = {},
): Baseline {
  const gatedBy = (gate: 'exact' | 'range'): string[] =>
    namesIn(samples).filter((metric) => gateOf(metric, experiment, world, varies) === gate);
  const section = {
    settings: nonDefaultSettings(experiment, world),
    exact: Object.fromEntries(gatedBy('exact').map((metric) => [metric, samples[0]?.[metric] ?? null])),
    findings: [...new Set(findings)].sort(),
  };
  const { real, simulated } = mapDefined(previous, (each) => inCurrentForm(each, experiment)) ?? {};
  if (world === 'simulated') return { version: BASELINE_VERSION, real, simulated: section };

  // Ranges from other settings no longer apply.
  const { runners = {}, busyRunners = [] } =
    real && settingChanges(real.settings, section.settings).length === 0 ? real : {};
  const ranges = gatedBy('range').flatMap((metric): [string, Range][] => {
    const values = rangeSamples.flatMap((sample) =>
      (sample[metric] ?? null) === null ? [] : [Number(sample[metric])],
    );
    return values.length === 0 ? [] : [[metric, [Math.min(...values), Math.max(...values)]]];
  });
  const [stored, wasBusy] = [runners[runnerLabel], busyRunners.includes(runnerLabel)];
  // Ranges from a calm machine are the tighter gate, so they replace those from a busy one, and never the reverse.
  const isKept = busy === wasBusy ? fitsAll(ranges, stored) : busy && ranges.every(([metric]) => stored?.[metric]);
  const nowBusy = isKept
    ? busyRunners
    : [...busyRunners.filter((label) => label !== runnerLabel), ...(busy ? [runnerLabel] : [])];
  return {
    version: BASELINE_VERSION,
    real: {
      ...section,
      runners: isKept ? runners : { ...runners, [runnerLabel]: Object.fromEntries(ranges) },
      varies: varies.length > 0 ? [...varies] : undefined,
      busyRunners: nowBusy.length > 0 ? nowBusy : undefined,
    },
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

const namesIn = (samples: readonly Metrics[]): string[] => [...new Set(samples.flatMap(Object.keys))];
