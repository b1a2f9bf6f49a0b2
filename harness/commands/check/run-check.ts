/** A whole check, for the command and the library alike: runs the drills, then stores and saves them. */

import type { Sink } from '../../core/history/events.js';
import { INTERRUPTED } from '../../judge/gap.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { Run, RunRequest } from '../run/attempt.js';
import { runSuite } from '../run/suite.js';
import { suiteInfo } from '../run/suite-info.js';
import { check } from './check.js';
import type { DrillResult } from './drill-result.js';
import { removePidFiles } from './pid-files.js';
import type { CheckPlan } from './plan.js';
import { saveDrills } from './save.js';
import { storeCheck } from './store.js';
import { type CheckSummary, summariseCheck } from './summary.js';

export interface CheckObserver {
  /** Returns the listener for the run's events. A drill may take several runs. */
  started(experiment: Experiment): Sink | undefined;
  drilled(result: DrillResult): void;
  /** Comes before the drills are saved, so that a failure to save them does not cost the answer. */
  summarised(summary: CheckSummary, results: readonly DrillResult[]): void;
}

export interface RunCheckOptions {
  readonly resultsDir: string;
  readonly signal?: AbortSignal;
  readonly observer?: CheckObserver;
}

export async function runCheck(
  { target, subject, drills, notTried, ignore, saveDir }: CheckPlan,
  { resultsDir, signal, observer }: RunCheckOptions,
): Promise<CheckSummary> {
  const suite = suiteInfo({ command: 'check', subject });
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
  const results = await check(target, drills, { run, finished: (drill) => observer?.drilled(drill) });
  removePidFiles(
    allRuns.map(({ history }) => history),
    target.command,
    process.cwd(),
    beganEpochMs,
  );
  const soFar = summariseCheck(results, notTried, ignore);
  // An abort between two drills leaves no partial run to keep the check from passing.
  const unfinished = results.length < drills.length && (soFar.verdict === 'pass' || results.length === 0);
  const summary = unfinished ? { ...soFar, ...INTERRUPTED } : soFar;

  storeCheck(summary, results, allRuns, suite, signal?.aborted ?? false);
  observer?.summarised(summary, results);
  if (saveDir !== undefined)
    saveDrills(
      saveDir,
      results.map(({ written }) => written),
    );
  return summary;
}
