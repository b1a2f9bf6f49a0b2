import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Experiment } from '../experiment/experiment.js';
import type { RunResult } from '../experiment/result.js';
import { unsteadyMetrics, withAccepted } from '../judge/baseline/accept.js';
import type { Baseline } from '../judge/baseline/baseline.js';
import { compare, type Difference } from '../judge/baseline/compare.js';
import { gateOf } from '../judge/baseline/tolerance.js';
import { describeDisturbance } from '../judge/disturbance.js';
import { type Overall, worstVerdict } from '../judge/overall.js';
import { formatList, pluralise } from '../primitives/format.js';
import { valueAt } from '../primitives/key-path.js';
import {
  type BaselineOptions,
  baselineFile,
  readBaseline,
  runnerFor,
  withBaselineLock,
  writeBaseline,
} from '../store/baselines.js';
import type { OnBusyPass } from './retry.js';
import { isStretchable } from './stretch.js';

/** With any verdict but `pass`, nothing was written. */
export interface Acceptance extends Overall {
  readonly name: string;
  readonly file: string;
  readonly changed: boolean;
  /** The differences from the previous baseline. */
  readonly differences: readonly Difference[];
  /** The varying metrics that got no new range, because too few runs were calm. */
  readonly leftOut?: readonly string[];
}

/** Ranges from fewer calm runs than this, where more were asked for, would be too narrow. */
const LEAST_CALM_RUNS = 3;

/** The counts of a busy run are taken from a stretched attempt, or else from two attempts that agree. */
export function onBusyPassOf(experiment: Experiment): OnBusyPass {
  if (isStretchable(experiment)) return 'retry';
  return { sameCounts: (a, b) => unsteadyMetrics(experiment, 'real', [a.metrics, b.metrics]).length === 0 };
}

const isCalm = ({ disturbance, stretch }: RunResult): boolean => disturbance.state !== 'disturbed' && !stretch;

/**
 * What two busy runs can both owe to the machine. Such a count is trusted only where `expect` or `varies` covers it. A
 * stretched run starts its worker too fast, so it loses too few requests while the worker starts.
 */
function doubtfulCount(experiment: Experiment, result: RunResult): string | undefined {
  const { disturbance, stretch, metrics, losses } = result;
  const isOpen = (metric: string): boolean =>
    Boolean(metrics[metric]) &&
    gateOf(metric, experiment, 'real') === 'exact' &&
    typeof valueAt(experiment.settings, ['expect', metric]) !== 'number';
  if (stretch)
    return isOpen('dropped') && losses.some(({ fellTo }) => fellTo === 'starting')
      ? 'the requests that a restart lost'
      : undefined;
  if (disturbance.doubtfulLosses && ['dropped', 'rejected'].some(isOpen))
    return pluralise(disturbance.doubtfulLosses, 'lost request');
  return isCalm(result) ? undefined : ['graceKills', 'livenessKills'].find(isOpen);
}

/** Records the runs of one experiment as its baseline, provided that all of them are there, passed, and agree. */
export async function accept(
  experiment: Experiment,
  results: readonly RunResult[],
  wanted: number,
  options: BaselineOptions,
): Promise<Acceptance> {
  const { resultsDir } = options;
  const file = baselineFile(resultsDir, experiment);
  const { name } = experiment;
  const notAccepted = (why: Overall): Acceptance => ({ name, ...why, file, changed: false, differences: [] });

  const [first] = results;
  const worst = worstVerdict(results.map(({ verdict }) => verdict));
  const worstRun = results.find(({ verdict }) => verdict === worst);
  if (first && worst !== 'pass')
    return notAccepted({ verdict: worst, reason: worstRun?.reason, reasonCode: worstRun?.reasonCode });
  if (!first || results.length < wanted)
    return notAccepted({ verdict: 'inconclusive', reason: 'it was interrupted', reasonCode: 'interrupted' });

  for (const result of results) {
    const count = doubtfulCount(experiment, result);
    if (count === undefined) continue;
    const busy = result.stretch ? 'the machine was busy' : describeDisturbance(result.disturbance);
    const reason = `${busy}, which may explain ${count}. State that count under "expect" or "varies", or accept on a calm machine`;
    return notAccepted({ verdict: 'inconclusive', reason, reasonCode: 'disturbed' });
  }

  const calm = results.filter(isCalm).map(({ metrics }) => metrics);
  const rangeSamples = calm.length >= Math.min(wanted, LEAST_CALM_RUNS) ? calm : undefined;
  const samples = results.map(({ metrics }) => metrics);
  const unsteady = unsteadyMetrics(experiment, first.world, samples);
  if (unsteady.length > 0) {
    const values = unsteady.map(
      (metric) => `${metric} (${[...new Set(samples.map((sample) => sample[metric]))].join(', ')})`,
    );
    const reason = `the runs disagree on ${formatList(values)}. If the machine decides that, list it under "varies"`;
    const busy =
      unsteadyMetrics(experiment, first.world, calm).length === 0 && results.find((result) => !isCalm(result));
    return notAccepted(
      busy
        ? { verdict: 'inconclusive', reason: `the machine was busy, and ${reason}`, reasonCode: 'disturbed' }
        : { verdict: 'fail', reason, reasonCode: 'unsteady' },
    );
  }

  const runner = runnerFor(options.runner);
  return withBaselineLock(file, () => {
    const previous = readBaseline(resultsDir, experiment);
    const baseline: Baseline = JSON.parse(
      JSON.stringify(withAccepted(previous, experiment, first.world, samples, runner.label, rangeSamples ?? [])),
    );
    const changed = !isDeepStrictEqual(baseline, previous);
    if (changed || !existsSync(file)) writeBaseline(resultsDir, experiment, baseline);
    const { differences } = compare(previous, experiment, first.world, first.metrics, runner);
    if (rangeSamples) return { name, verdict: 'pass', file, changed, differences };
    const isRanged = (metric: string): boolean => gateOf(metric, experiment, first.world) === 'range';
    const leftOut = Object.keys(first.metrics).filter(
      (metric) => isRanged(metric) && (first.stretch || first.metrics[metric] !== null),
    );
    return {
      name,
      verdict: 'pass',
      file,
      changed,
      differences: differences.filter(({ metric }) => !isRanged(metric)),
      leftOut,
    };
  });
}
