import type { RunResult } from '../../kinds/experiment/result.js';
import type { Suite } from '../../kinds/experiment/suite.js';
import { type Run, storeResult } from '../run/attempt.js';
import { withAccepted } from './baseline/verdict.js';
import { asDrill, type DrillResult, findingsOf } from './drill-result.js';
import type { CheckSummary } from './summary.js';

/** Tells the stored runs what only the end of the check knows: which runs were repeated, what is accepted, and what was not tried. Gives the drills' results, as `report` would. */
export function storeCheck(
  { notTried, ignored }: CheckSummary,
  results: readonly DrillResult[],
  allRuns: readonly Run[],
  suite: Suite,
  interrupted: boolean,
): RunResult[] {
  const skipped = results.flatMap((drill) => ('skipped' in drill ? `${drill.written.name}: ${drill.skipped}` : []));
  const finals = results.flatMap((drill) => ('run' in drill ? drill.run : []));
  const finished = { ...suite, notTried: [...skipped, ...notTried], ignored: ignored.map(({ code }) => code) };
  for (const run of allRuns) {
    const final = finals.find(({ result }) => result.dir === run.result.dir);
    if (!final) storeResult(run, { superseded: true });
    // `report` takes a check without `notTried` as unfinished.
    else storeResult(withAccepted(final, findingsOf(final)), interrupted ? {} : { suite: finished });
  }
  return finals.map((run) => ({ ...asDrill(run), suite: finished }));
}
