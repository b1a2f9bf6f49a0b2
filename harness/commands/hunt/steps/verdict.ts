import { pluralise } from '../../../core/primitives/format.js';
import type { StatedDecision } from '../../../judge/verdict.js';
import type { StepCell, StepsSummary } from '../../../kinds/experiment/hunt-summary.js';
import type { Recorded } from './record.js';
import type { FailedTrial } from './run-trials.js';

/** `planned` counts the work of every shard. */
export function verdictOnSteps(
  { steps, stepsLeft }: StepsSummary,
  { doubts }: Recorded,
  planned: number,
  failure: FailedTrial | undefined,
  forMoreRuns: string,
): StatedDecision {
  if (failure)
    return {
      verdict: 'fail',
      reasonCode: 'counterexample',
      reason: `${failure.moment}: ${failure.reason}`,
    };
  const unclear = steps.filter(({ outcome }) => outcome === 'unclear');
  const [doubt] = doubts;
  if (doubt) return { verdict: 'inconclusive', reasonCode: 'invalid-evidence', reason: doubt };
  if (unclear[0])
    return {
      verdict: 'inconclusive',
      reasonCode: 'invalid-evidence',
      reason: `${countSteps(unclear)} gave no clear answer. At \`${unclear[0].label}\`, ${unclear[0].reason}`,
    };
  const reason =
    (steps.some((each) => each.failure) && `the budget ended before a failure could be confirmed. ${forMoreRuns}`) ||
    (stepsLeft.length > 0 &&
      `the budget ended with faults left to try at ${countSteps(stepsLeft)}. ${forMoreRuns}, or use --shard`) ||
    (planned === 0 && NO_STEPS) ||
    (steps.length === 0 && 'this shard has no step to try. Use fewer shards');
  return reason ? { verdict: 'inconclusive', reasonCode: 'too-little-tried', reason } : { verdict: 'pass' };
}

const NO_STEPS =
  'no step was seen at which these faults apply. The worker must reach a service through {NAME.url} or {NAME.port}, or change files under worker.data, which is {dir} by default';

const countSteps = (cells: readonly StepCell[]): string =>
  pluralise(new Set(cells.map(({ step }) => step)).size, 'step');
