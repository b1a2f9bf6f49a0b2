import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { formatList } from '../../core/primitives/format.js';
import { type Sampled, unsteadyMetrics, withAccepted } from '../../judge/baseline/accept.js';
import type { Baseline } from '../../judge/baseline/baseline.js';
import { countsOfSlowRestart, doubtfulCount, isCalm, rangeSamplesOf } from '../../judge/baseline/busy-samples.js';
import { compare, type Difference } from '../../judge/baseline/compare.js';
import { describeDisturbance } from '../../judge/disturbance.js';
import { type Overall, worstVerdict } from '../../judge/overall.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { KnownFinding } from '../../kinds/experiment/names.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import {
  type BaselineOptions,
  baselineFile,
  readBaseline,
  runnerFor,
  withBaselineLock,
  writeBaseline,
} from '../../storage/store/baselines.js';
import { readStoredRun } from '../../storage/store/stored-run.js';

/** With any verdict but `pass`, nothing was written. */
export interface Acceptance extends Overall {
  readonly name: string;
  readonly file: string;
  readonly changed: boolean;
  /** The differences from the previous baseline. */
  readonly differences: readonly Difference[];
  /** The errors that the baseline now accepts. */
  readonly findings: readonly KnownFinding[];
  /** The varying metrics that kept their ranges from a calm machine, because too few of these runs were calm. */
  readonly leftOut?: readonly string[];
  /** The varying metrics whose ranges come from a busy machine, and so are a looser gate. */
  readonly fromBusyRuns?: readonly string[];
}

/** Ranges from fewer calm runs than this, where more were asked for, would be too narrow. */
const LEAST_CALM_RUNS = 3;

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
  const notAccepted = (why: Overall): Acceptance => ({
    name,
    ...why,
    file,
    changed: false,
    differences: [],
    findings: [],
  });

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
    const reason = `${describeDisturbance(result.disturbance)}, which may explain ${count}. State that count under "expect" or "varies", or accept on a calm machine`;
    return notAccepted({ verdict: 'inconclusive', reason, reasonCode: 'disturbed' });
  }

  const calm = results.filter(isCalm).map(({ metrics }) => metrics);
  const samples = results.map(({ metrics }) => metrics);
  const attempts = results
    .flatMap((result) => [...result.earlierAttempts.map((dir) => readStoredRun(dir)), result])
    .filter(({ ending }) => ending === 'complete');
  const busy = calm.length < Math.min(wanted, LEAST_CALM_RUNS);
  const varies = countsOfSlowRestart(experiment, busy ? attempts : results);
  const unsteady = unsteadyMetrics(experiment, first.world, samples, varies);
  if (unsteady.length > 0) {
    const values = unsteady.map(
      (metric) => `${metric} (${[...new Set(samples.map((sample) => sample[metric]))].join(', ')})`,
    );
    const reason = `the runs disagree on ${formatList(values)}. If the machine decides that, list it under "varies"`;
    const calmOnesAgree =
      calm.length < results.length && unsteadyMetrics(experiment, first.world, calm, varies).length === 0;
    return notAccepted(
      calmOnesAgree
        ? { verdict: 'inconclusive', reason: `the machine was busy, and ${reason}`, reasonCode: 'disturbed' }
        : { verdict: 'fail', reason, reasonCode: 'unsteady' },
    );
  }

  if (attempts.every(({ stretch }) => stretch)) {
    const reason =
      'the machine was so busy that only a stretched attempt finished, which measures no time. Accept again';
    return notAccepted({ verdict: 'inconclusive', reason, reasonCode: 'disturbed' });
  }

  const errors = results.flatMap((result) => result.findings.filter(({ severity }) => severity === 'error'));
  const findings = errors.filter(({ code }, index) => errors.findIndex((each) => each.code === code) === index);
  const sampled: Sampled = {
    findings: errors.flatMap(({ code, inPlaceOf = [] }) => [code, ...inPlaceOf]),
    rangeSamples: busy ? rangeSamplesOf(experiment, attempts) : calm,
    busy,
    varies,
  };
  const runner = runnerFor(options.runner);
  return withBaselineLock(file, () => {
    const previous = readBaseline(resultsDir, experiment);
    const baseline: Baseline = JSON.parse(
      JSON.stringify(withAccepted(previous, experiment, first.world, samples, runner.label, sampled)),
    );
    const changed = !isDeepStrictEqual(baseline, previous);
    if (changed || !existsSync(file)) writeBaseline(resultsDir, experiment, baseline);
    const { differences } = compare(previous, experiment, first.world, first.metrics, runner);
    const accepted: Acceptance = { name, verdict: 'pass', file, changed, differences, findings };
    if (!busy) return accepted;
    const ranged = Object.keys(baseline.real?.runners[runner.label] ?? {});
    return {
      ...accepted,
      differences: differences.filter(({ metric }) => !ranged.includes(metric)),
      [baseline.real?.busyRunners?.includes(runner.label) ? 'fromBusyRuns' : 'leftOut']: ranged,
    };
  });
}
