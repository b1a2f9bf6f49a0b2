import { History } from '../../core/history/history.js';
import type { Assessment } from '../../judge/assessment.js';
import type { Attempt } from '../../judge/attempt.js';
import { inStoredForm } from '../../judge/baseline/masked-settings.js';
import type { Policy } from '../../judge/policy.js';
import { assess, type Evaluation, evaluate } from '../../kinds/experiment/evaluate.js';
import type { ExecuteOptions } from '../../kinds/experiment/execute.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import type { Suite } from '../../kinds/experiment/suite.js';
import { RunFolder, writeResult } from '../../storage/store/run-folder.js';
import type { StoredRun } from '../../storage/store/stored-run.js';
import { execute, worldFor } from './worlds.js';

export interface AttemptOptions extends Omit<ExecuteOptions, 'failure' | 'stretch'> {
  readonly resultsDir: string;
  readonly suite?: Suite;
}

export interface RunRequest {
  readonly experiment: Experiment;
  readonly policy: Policy;
  /** In a sweep or a tuning: the varied settings, by key. */
  readonly values?: RunResult['values'];
}

export interface Run extends Pick<RunRequest, 'experiment' | 'policy'>, Omit<Evaluation, 'judgement'> {
  readonly history: History;
  readonly result: RunResult;
  readonly earlier: readonly Attempt[];
}

interface Retry {
  readonly earlier: readonly { readonly attempt: Attempt; readonly dir: string }[];
  readonly stretch?: number;
}

/** Runs an experiment once, into a new run folder, and judges it. The caller stores the final result. */
export async function attempt(
  { experiment, policy, values }: RunRequest,
  options: AttemptOptions,
  { earlier: before, stretch }: Retry = { earlier: [] },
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
    retried: before.length > 0,
    earlierAttempts: before.map(({ dir }) => dir),
  };
  const earlier = before.map((each) => each.attempt);
  const judged = (history: History, assessment?: Assessment): Run => {
    const { judgement, ...evaluation } = evaluate(experiment, history, policy, earlier, assessment);
    const superseded = evaluation.decision.retry ? (true as const) : undefined;
    const result = { ...judgement, ...origin, durationMs: history.endMs, superseded };
    return { ...evaluation, experiment, policy, history, result, earlier };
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

/** Stores the policy and the earlier attempts with the result, so that `report` needs nothing else to judge it again. */
export function storeResult({ experiment, result, policy, earlier }: Run, additions: Partial<StoredRun> = {}): void {
  const { baseline } = policy;
  const stored = baseline?.stored && inStoredForm(baseline.stored, experiment);
  const gates = stored ? { ...policy, baseline: { ...baseline, stored } } : policy;
  writeResult(result.dir, { ...result, ...additions, gates, earlier });
}
