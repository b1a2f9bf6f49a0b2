import type { Suite } from '../experiment/suite.js';
import { type Run, storeResult } from '../run/attempt.js';
import type { DrillResult } from './check.js';
import type { CheckSummary } from './summary.js';

/** Tells the stored runs what only the end of the check knows: which were mere first looks, and what was not tried. */
export function storeCheck(
  { notTried }: CheckSummary,
  steps: readonly DrillResult[],
  played: readonly Run[],
  suite: Suite,
  interrupted: boolean,
): void {
  const skipped = steps.flatMap((step) => ('skipped' in step ? `${step.written.name}: ${step.skipped}` : []));
  for (const run of played) {
    const stands = steps.some((step) => 'run' in step && step.run === run);
    if (!stands) storeResult(run, { superseded: true });
    // `report` takes a check without `notTried` as unfinished.
    else if (!interrupted) storeResult(run, { suite: { ...suite, notTried: [...skipped, ...notTried] } });
  }
}
