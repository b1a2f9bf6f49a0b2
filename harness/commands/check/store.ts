import type { Suite } from '../../kinds/experiment/suite.js';
import { type Run, storeResult } from '../run/attempt.js';
import type { DrillResult } from './drill-result.js';
import type { CheckSummary } from './summary.js';

/** Tells the stored runs what only the end of the check knows: which runs were repeated, and what was not tried. */
export function storeCheck(
  { notTried, ignored }: CheckSummary,
  results: readonly DrillResult[],
  allRuns: readonly Run[],
  suite: Suite,
  interrupted: boolean,
): void {
  const skipped = results.flatMap((drill) => ('skipped' in drill ? `${drill.written.name}: ${drill.skipped}` : []));
  for (const run of allRuns) {
    const isFinal = results.some((drill) => 'run' in drill && drill.run === run);
    if (!isFinal) storeResult(run, { superseded: true });
    // `report` takes a check without `notTried` as unfinished.
    else if (!interrupted)
      storeResult(run, {
        suite: { ...suite, notTried: [...skipped, ...notTried], ignored: ignored.map(({ code }) => code) },
      });
  }
}
