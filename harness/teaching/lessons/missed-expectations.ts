/** A lesson's prose assumes that each experiment meets its `expect`, so new figures are taken only when asked for. */

import type { Problem } from '../../core/primitives/bad-input.js';
import type { Baseline } from '../../judge/baseline/baseline.js';
import { type FailedExpectation, failedExpectations } from '../../judge/expectations.js';
import type { Metrics } from '../../judge/metric.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';

/** Figures that an experiment's `expect` does not allow. */
export interface Miss {
  readonly experiment: Experiment;
  readonly of: 'simulation' | 'real baseline' | 'real run';
  readonly missed: readonly FailedExpectation[];
  readonly metrics: Metrics;
  readonly findings: readonly { readonly code: string }[];
}

export function problemOfMiss({ experiment: { file, name }, of, missed }: Miss): Problem {
  return {
    place: { source: file ?? name, line: missed[0]?.line },
    message: `the ${of} of ${name} misses its "expect": ${missed.map(({ message }) => message).join('; ')}.`,
  };
}

/** Both ends of each range must meet the expectation. A baseline holds no findings, so those are not checked. */
export function missesOfBaseline(
  experiment: Experiment,
  { exact, runners }: NonNullable<Baseline['real']>,
  runnerLabels: readonly string[],
): Miss[] {
  const ranges = runnerLabels.flatMap((label) => Object.entries(runners[label] ?? {}));
  const endsOf = (metric: string): number[] => ranges.flatMap(([name, range]) => (name === metric ? range : []));
  return [Math.min, Math.max].flatMap((end): Miss | [] => {
    const metrics = { ...Object.fromEntries(ranges.map(([metric]) => [metric, end(...endsOf(metric))])), ...exact };
    const missed = failedExpectations(experiment, 'real', { metrics, findings: [] }).filter(
      ({ key }) => !key.startsWith('expect.findings.'),
    );
    return missed.length > 0 ? { experiment, of: 'real baseline', missed, metrics, findings: [] } : [];
  });
}
