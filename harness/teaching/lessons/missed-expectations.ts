/** A lesson's prose assumes that the experiment meets its `expect`, so a figure that misses is not filled in. */

import type { Baseline } from '../../judge/baseline/baseline.js';
import { type FailedExpectation, failedExpectations } from '../../judge/expectations.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { FalseClaimError } from './false-claim.js';

export function missedExpectations(
  subject: string,
  { file, name }: Experiment,
  missed: readonly FailedExpectation[],
): FalseClaimError {
  const misses = [...new Set(missed.map(({ message }) => message))].join('; ');
  return new FalseClaimError(`${subject} misses its "expect": ${misses}`, `Fix ${file ?? name}, then check the text.`);
}

/** Both ends of each range must meet the expectation. A baseline holds no findings, so those are not checked. */
export function missedByBaseline(
  experiment: Experiment,
  { exact, runners }: NonNullable<Baseline['real']>,
  runnerLabels: readonly string[],
): FailedExpectation[] {
  const ranges = runnerLabels.flatMap((label) => Object.entries(runners[label] ?? {}));
  const endsOf = (metric: string): number[] => ranges.flatMap(([name, range]) => (name === metric ? range : []));
  return [Math.min, Math.max]
    .map((end) => Object.fromEntries(ranges.map(([metric]) => [metric, end(...endsOf(metric))])))
    .flatMap((varying) => failedExpectations(experiment, 'real', { metrics: { ...varying, ...exact }, findings: [] }))
    .filter(({ key }) => !key.startsWith('expect.findings.'));
}
