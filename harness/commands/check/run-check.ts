/** A whole check, for the command and the library alike: runs the drills, then stores and saves them. */

import type { Sink } from '../../core/history/events.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { checkResultsFolder } from '../../storage/store/results-folder.js';
import type { Run, RunRequest } from '../run/attempt.js';
import { runSuite } from '../run/suite.js';
import { suiteInfo } from '../run/suite-info.js';
import { checkBaselineFile, readEntries } from './baseline/file.js';
import { settle } from './baseline/settle.js';
import { check } from './check.js';
import type { DrillResult } from './drill-result.js';
import { removePidFiles } from './pid-files.js';
import type { CheckPlan } from './plan.js';
import { saveDrills } from './save.js';
import { storeCheck } from './store.js';
import { suggestions } from './suggestions.js';
import type { CheckSummary } from './summary.js';

export interface CheckObserver {
  /** Returns the listener for the run's events. A drill may take several runs. */
  started(experiment: Experiment): Sink | undefined;
  drilled(): void;
  /** Comes before the drills are saved, so that a failure to save them does not cost the answer. */
  summarised(summary: CheckSummary, results: readonly DrillResult[], stored: readonly RunResult[]): void;
}

export interface RunCheckOptions {
  readonly resultsDir: string;
  readonly signal?: AbortSignal;
  readonly observer?: CheckObserver;
}

export async function runCheck(
  plan: CheckPlan,
  { resultsDir, signal, observer }: RunCheckOptions,
): Promise<CheckSummary> {
  const { subject, target, label, isPartial, saveDir, baselineName, accept } = plan;
  if (accept) checkResultsFolder(resultsDir, ['baselines']);
  const file = checkBaselineFile(resultsDir, baselineName);
  const stored = readEntries(file);
  const suite = suiteInfo({ command: 'check', subject: label, options: plan.optionsDigest });
  const allRuns: Run[] = [];
  const run = async (request: RunRequest): Promise<Run | undefined> => {
    const [result] = await runSuite([request], {
      world: 'real',
      resultsDir,
      parallel: 1,
      signal,
      suite,
      observer: { started: (experiment) => observer?.started(experiment), finished: (each) => allRuns.push(each) },
    });
    return result && allRuns.at(-1);
  };
  const beganEpochMs = Date.now();
  const gate = { entries: stored ?? [], accept };
  const drilled = await check(plan, { run, finished: () => observer?.drilled() }, gate);
  removePidFiles(
    allRuns.map(({ history }) => history),
    target.command,
    process.cwd(),
    beganEpochMs,
  );
  const interrupted = signal?.aborted ?? false;
  const { results, summary: judged } = await settle(plan, drilled, file, stored, interrupted);
  const summary = {
    ...judged,
    suggestions: isPartial || interrupted ? [] : suggestions(subject.drills, target, results),
  };

  const storedRuns = storeCheck(summary, results, allRuns, suite, interrupted);
  observer?.summarised(summary, results, storedRuns);
  if (saveDir !== undefined)
    saveDrills(
      saveDir,
      results.flatMap((result) => ('skipped' in result && result.isUnsuited ? [] : result.written)),
    );
  return summary;
}
