import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { groups } from 'd3-array';
import { formatList } from '../../core/primitives/format.js';
import { type Sampled, unsteadyMetrics, withAccepted } from '../../judge/baseline/accept.js';
import type { Baseline } from '../../judge/baseline/baseline.js';
import { countsOfSlowRestart, doubtfulCount, isCalm, rangeSamplesOf } from '../../judge/baseline/busy-samples.js';
import { compare, type Difference } from '../../judge/baseline/compare.js';
import { errorName, errorsIn } from '../../judge/baseline/error-names.js';
import { WHEN_LESS_BUSY } from '../../judge/disturbance.js';
import { gap, INTERRUPTED } from '../../judge/gap.js';
import { type StatedDecision, worstFirst } from '../../judge/verdict.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { KnownFinding } from '../../kinds/experiment/names.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import {
  type BaselineOptions,
  baselineFile,
  checkAcceptable,
  readBaseline,
  runnerFor,
  withBaselineLock,
  writeBaseline,
} from '../../storage/store/baselines.js';
import { addToResult } from '../../storage/store/run-folder.js';
import { readStoredRun } from '../../storage/store/stored-run.js';
import type { RunRequest } from './attempt.js';
import { repeated } from './suite.js';

/** With any verdict but `pass`, nothing was written. */
export interface Acceptance extends StatedDecision {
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

/** For the command and the library alike. The decision is stored with the last run, for `report`. */
export async function runAndAccept(
  experiment: Experiment,
  repeat: number,
  options: BaselineOptions,
  runAll: (requests: readonly RunRequest[]) => Promise<RunResult[]>,
): Promise<{ acceptance: Acceptance; runs: RunResult[] }> {
  checkAcceptable(options.resultsDir, experiment);
  const runs = await runAll(repeated({ experiment, policy: { expectations: true, keepsMetrics: true } }, repeat));
  const acceptance = await accept(experiment, runs, repeat, options);
  const { verdict, reason, reasonCode } = acceptance;
  const last = runs.at(-1);
  if (last) addToResult(last.dir, { acceptance: { verdict, reason, reasonCode } });
  return { acceptance, runs };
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
  const calm = results.filter(isCalm).map(({ metrics }) => metrics);
  const samples = results.map(({ metrics }) => metrics);
  const attempts = results
    .flatMap((result) => [...result.earlierAttempts.map((dir) => readStoredRun(dir)), result])
    .filter(({ ending }) => ending === 'complete');
  const busy = calm.length < Math.min(wanted, LEAST_CALM_RUNS);
  const varies = countsOfSlowRestart(experiment, busy ? attempts : results);

  const [first] = results;
  const refusal =
    unlessAllPassed(results, wanted) ??
    unlessTrusted(experiment, results, attempts) ??
    unlessSteady(experiment, results, varies);
  if (refusal || !first)
    return { name, ...(refusal ?? INTERRUPTED), file, changed: false, differences: [], findings: [] };

  const errors = results.flatMap((result) => result.findings.filter(({ severity }) => severity === 'error'));
  const findings = groups(errors, (error) => errorsIn(error).map(errorName).join()).flatMap(([, same]) =>
    same.slice(0, 1),
  );
  const sampled: Sampled = {
    findings: errors.flatMap((error) => [...errorsIn(error).map(errorName), ...(error.inPlaceOf ?? [])]),
    rangeSamples: busy ? rangeSamplesOf(experiment, attempts) : calm,
    busy,
    varies,
  };
  const runner = runnerFor(options.runner);
  return withBaselineLock(file, () => {
    // Another command may have written the file during the runs.
    checkAcceptable(resultsDir, experiment);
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

function unlessAllPassed(results: readonly RunResult[], wanted: number): StatedDecision | undefined {
  const [worst] = results.toSorted(worstFirst);
  if (worst && worst.verdict !== 'pass')
    return { verdict: worst.verdict, reason: worst.reason, reasonCode: worst.reasonCode };
  return results.length < wanted ? INTERRUPTED : undefined;
}

function unlessTrusted(
  experiment: Experiment,
  results: readonly RunResult[],
  attempts: readonly RunResult[],
): StatedDecision | undefined {
  for (const result of results) {
    const count = doubtfulCount(experiment, result);
    const fix = `State that count under "expect" or "varies", or accept again ${WHEN_LESS_BUSY}`;
    if (count) return gap(`the machine was busy, which may explain ${count}. ${fix}`, 'disturbed');
  }
  return attempts.every(({ stretch }) => stretch)
    ? gap(`the machine was too busy to measure any times. Accept again ${WHEN_LESS_BUSY}`, 'disturbed')
    : undefined;
}

function unlessSteady(
  experiment: Experiment,
  results: readonly RunResult[],
  varies: readonly string[],
): StatedDecision | undefined {
  const unsteadyIn = (runs: readonly RunResult[]): string[] =>
    unsteadyMetrics(
      experiment,
      results[0]?.world ?? 'real',
      runs.map(({ metrics }) => metrics),
      varies,
    );
  const unsteady = unsteadyIn(results).map(
    (metric) => `${metric} (${[...new Set(results.map(({ metrics }) => metrics[metric]))].join(', ')})`,
  );
  if (unsteady.length === 0) return undefined;
  const reason = `the runs disagree on ${formatList(unsteady)}. If that depends on the machine's speed, list it under "varies"`;
  return unsteadyIn(results.filter(isCalm)).length === 0
    ? gap(`the machine was busy, and ${reason}`, 'disturbed')
    : { verdict: 'fail', reason, reasonCode: 'unsteady' };
}
