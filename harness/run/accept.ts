import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Experiment } from '../experiment/experiment.js';
import type { RunResult } from '../experiment/result.js';
import { unsteadyMetrics, withAccepted } from '../judge/baseline/accept.js';
import type { Baseline } from '../judge/baseline/baseline.js';
import { compare, type Difference } from '../judge/baseline/compare.js';
import { type Overall, worstVerdict } from '../judge/overall.js';
import { formatList } from '../primitives/format.js';
import {
  type BaselineOptions,
  baselineFile,
  readBaseline,
  runnerFor,
  withBaselineLock,
  writeBaseline,
} from '../store/baselines.js';

/** With any verdict but `pass`, nothing was written. */
export interface Acceptance extends Overall {
  readonly name: string;
  readonly file: string;
  readonly changed: boolean;
  /** The differences from the previous baseline. */
  readonly differences: readonly Difference[];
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

  const samples = results.map(({ metrics }) => metrics);
  const unsteady = unsteadyMetrics(experiment, first.world, samples);
  if (unsteady.length > 0) {
    const values = unsteady.map(
      (metric) => `${metric} (${[...new Set(samples.map((sample) => sample[metric]))].join(', ')})`,
    );
    const reason = `the runs disagree on ${formatList(values)}. If the machine decides that, list it under "varies"`;
    return notAccepted({ verdict: 'fail', reason, reasonCode: 'unsteady' });
  }

  const runner = runnerFor(options.runner);
  return withBaselineLock(file, () => {
    const previous = readBaseline(resultsDir, experiment);
    const baseline: Baseline = JSON.parse(
      JSON.stringify(withAccepted(previous, experiment, first.world, samples, runner.label)),
    );
    const changed = !isDeepStrictEqual(baseline, previous);
    if (changed || !existsSync(file)) writeBaseline(resultsDir, experiment, baseline);
    const { differences } = compare(previous, experiment, first.world, first.metrics, runner);
    return { name, verdict: 'pass', file, changed, differences };
  });
}
