import type { Suite } from '../judge/suite.js';
import { type Run, store } from '../run/attempt.js';
import type { Step } from './check.js';
import type { Checkup } from './checkup.js';

/** Tells the stored runs what only the end of the check knows: which were mere first looks, and what was not tried. */
export function storeCheckup(
  { notTried }: Checkup,
  steps: readonly Step[],
  played: readonly Run[],
  suite: Suite,
  interrupted: boolean,
): void {
  const skipped = steps.flatMap((step) => ('skipped' in step ? `${step.written.name}: ${step.skipped}` : []));
  for (const run of played) {
    const stands = steps.some((step) => 'run' in step && step.run === run);
    if (!stands) store(run, { superseded: true });
    // `report` takes a check without `notTried` as unfinished.
    else if (!interrupted) store(run, { suite: { ...suite, notTried: [...skipped, ...notTried] } });
  }
}
