/** A whole check, for the command and the library alike: runs the drills, then stores and saves them. */

import type { Sink } from '../../core/history/events.js';
import { errorName } from '../../judge/baseline/error-names.js';
import { INTERRUPTED } from '../../judge/gap.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { displayPath } from '../../storage/files/text-file.js';
import { checkResultsFolder } from '../../storage/store/results-folder.js';
import type { Run, RunRequest } from '../run/attempt.js';
import { runSuite } from '../run/suite.js';
import { suiteInfo } from '../run/suite-info.js';
import { against, notCompared, updated } from './baseline/compare.js';
import { checkBaselineFile, type Entry, readEntries, updateEntries } from './baseline/file.js';
import { check } from './check.js';
import type { DrillResult } from './drill-result.js';
import { removePidFiles } from './pid-files.js';
import type { CheckPlan } from './plan.js';
import { saveDrills } from './save.js';
import { storeCheck } from './store.js';
import { suggestions } from './suggestions.js';
import { type CheckSummary, summariseCheck } from './summary.js';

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
  const { subject, target, label, drills, isPartial, notTried, ignore, saveDir, baselineName, accept } = plan;
  if (accept) checkResultsFolder(resultsDir, ['baselines']);
  const file = checkBaselineFile(resultsDir, baselineName);
  const stored = readEntries(file);
  const suite = suiteInfo({ command: 'check', subject: label });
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
  const strict = await check(plan, { run, finished: () => observer?.drilled() }, gate);
  removePidFiles(
    allRuns.map(({ history }) => history),
    target.command,
    process.cwd(),
    beganEpochMs,
  );
  const judge = (
    accepted: readonly Entry[],
  ): { results: DrillResult[]; summary: Omit<CheckSummary, 'suggestions'> } => {
    const results = against(accepted, strict, gate.entries);
    const unknown = notCompared(gate.entries, strict).map(
      (entry) => `whether the accepted ${errorName(entry)} is gone from ${entry.drill}`,
    );
    const soFar = summariseCheck(subject.kind, results, [...unknown, ...notTried], ignore);
    // An abort between two drills leaves no partial run to keep the check from passing.
    const unfinished = results.length < drills.length && (soFar.verdict === 'pass' || results.length === 0);
    return { results, summary: unfinished ? { ...soFar, ...INTERRUPTED } : soFar };
  };

  const found = updated(gate.entries, strict);
  const whyNotWritten = (): string | undefined => {
    if (signal?.aborted) return INTERRUPTED.reason;
    const { verdict, reason } = judge(found).summary;
    if (verdict !== 'pass') return `accepting would not make the check pass (${reason})`;
    // An empty file would claim that the other drills find nothing.
    return !stored && found.length === 0 && isPartial ? 'no error was found, and not every drill ran' : undefined;
  };
  const reason = accept && whyNotWritten();
  const written = accept && reason === undefined;
  if (written) await updateEntries(file, (entries) => updated(entries, strict));
  const { results, summary: judged } = judge(written ? found : gate.entries);
  const summary = {
    ...judged,
    suggestions: isPartial || signal?.aborted ? [] : suggestions(subject.drills, target, results),
    baseline: (stored ?? accept) && { file: displayPath(file), written, reason },
  };

  const storedRuns = storeCheck(summary, results, allRuns, suite, signal?.aborted ?? false);
  observer?.summarised(summary, results, storedRuns);
  if (saveDir !== undefined)
    saveDrills(
      saveDir,
      results.flatMap((result) => ('skipped' in result && result.isUnsuited ? [] : result.written)),
    );
  return summary;
}
