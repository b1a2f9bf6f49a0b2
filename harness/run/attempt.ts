import { assess, type Gates, judge } from '../experiment/evaluate.js';
import type { ExecuteOptions } from '../experiment/execute.js';
import type { Experiment } from '../experiment/experiment.js';
import type { RunResult } from '../experiment/result.js';
import type { Suite } from '../experiment/suite.js';
import { History } from '../history/history.js';
import type { Assessment, Untested } from '../judge/assessment.js';
import { inStoredForm } from '../judge/baseline/masked-settings.js';
import { RunFolder, writeResult } from '../store/run-folder.js';
import type { OnBusyPass } from './retry.js';
import { execute, worldFor } from './worlds.js';

export interface AttemptOptions extends Omit<ExecuteOptions, 'failure' | 'stretch'> {
  readonly resultsDir: string;
  readonly suite?: Suite;
}

export interface RunRequest {
  readonly experiment: Experiment;
  readonly gates: Gates;
  /** By default `keep`. */
  readonly onBusyPass?: OnBusyPass;
  /** Makes one attempt only, whatever the doubt. For a caller that follows up itself. */
  readonly once?: boolean;
  /** In a sweep or a tuning: the varied settings, by key. */
  readonly values?: RunResult['values'];
}

export interface Run extends Pick<RunRequest, 'experiment' | 'gates'> {
  readonly history: History;
  readonly result: RunResult;
  readonly faultWasLate?: boolean;
  /** The first thing that the run was meant to test, and did not. */
  readonly untested?: Untested;
}

/** Runs an experiment once, into a new run folder, and judges it. The caller stores the final result. */
export async function attempt(
  { experiment, gates, values }: RunRequest,
  options: AttemptOptions,
  stretch?: number,
): Promise<Run> {
  const failure = new AbortController();
  const folder = new RunFolder(options.resultsDir, experiment, ({ message }) =>
    failure.abort(`the history could not be written (${message})`),
  );
  const origin = {
    values,
    file: experiment.file,
    imported: experiment.imported,
    suite: options.suite,
    startedAt: new Date().toISOString(),
    dir: folder.dir,
  };
  const judged = (history: History, assessment?: Assessment): Run => {
    const judgement = judge(experiment, history, gates, assessment);
    const result = { ...judgement, ...origin, durationMs: history.endMs, retried: false, earlierAttempts: [] };
    return {
      experiment,
      gates,
      history,
      result,
      faultWasLate: assessment?.faultWasLate,
      untested: assessment?.untested[0],
    };
  };

  let history = new History(worldFor(options.world, experiment));
  try {
    // Store a cut-off result first, in case the harness is killed.
    storeResult(judged(history));
    history = await execute(experiment, {
      ...options,
      stretch,
      failure: failure.signal,
      onEvent: (event) => {
        folder.record(event);
        options.onEvent?.(event);
      },
    });
  } finally {
    folder.closeHistory();
  }

  const assessment = assess(experiment, history);
  folder.writeLosses(assessment.lossRecords());
  if (failure.signal.aborted) history.ending = { reason: 'harness-error', detail: String(failure.signal.reason) };
  return judged(history, assessment);
}

/** Stores the gates with the result, so that a baseline accepted later does not change the verdict. */
export function storeResult({ experiment, result, gates: given }: Run, amendments: Partial<RunResult> = {}): void {
  const { baseline } = given;
  const gates = baseline?.stored
    ? { ...given, baseline: { ...baseline, stored: inStoredForm(baseline.stored, experiment) } }
    : given;
  writeResult(result.dir, { ...result, ...amendments, gates });
}
