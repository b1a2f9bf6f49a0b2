import { describeProblem } from '../../core/primitives/bad-input.js';
import { notRun } from '../../kinds/experiment/not-run.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { failIfProgramMissing } from '../../kinds/experiment/strict.js';
import { nameOf } from '../../storage/files/catalog.js';
import { displayPath } from '../../storage/files/text-file.js';
import { makeRunDir, writeResult } from '../../storage/store/run-folder.js';
import type { AttemptOptions } from './attempt.js';
import type { NotRunnable } from './prepare-suite.js';

/** Stores a result with no history for an experiment that cannot run, so that `report` still sees it. */
export function storeNotRun(
  { file, verdict, reasonCode, problems }: NotRunnable,
  { world, resultsDir, suite }: AttemptOptions,
): RunResult {
  const name = nameOf(file);
  const own = problems.filter(({ place }) => verdict === 'error' && place?.source === displayPath(file));
  const result: RunResult = {
    ...notRun(name, world, verdict, problems.map(describeProblem).join(' '), undefined, reasonCode),
    missed: own.map(({ key = '', place, message }) => ({
      key,
      line: place?.line,
      message: describeProblem({ key, message }),
    })),
    file: displayPath(file),
    suite,
    startedAt: new Date().toISOString(),
    durationMs: 0,
    dir: makeRunDir(resultsDir, name),
    retried: false,
    earlierAttempts: [],
  };
  const final = suite?.strict ? failIfProgramMissing(result) : result;
  writeResult(final.dir, final);
  return final;
}
