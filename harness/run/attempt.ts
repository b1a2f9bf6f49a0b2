import type { Experiment } from '../experiment/experiment.js';
import { RunFolder, writeResult } from '../history/run-folder.js';
import type { Assessment } from '../judge/assessment.js';
import { type Gates, judge } from '../judge/judge.js';
import { assess } from '../judge/kinds.js';
import { Ledger } from '../judge/ledger.js';
import type { RunResult } from '../judge/result.js';
import type { Suite } from '../judge/suite.js';
import { worldFor } from './kinds.js';
import { type PlayOptions, play } from './play.js';

export interface AttemptOptions extends Omit<PlayOptions, 'failure'> {
  readonly resultsDir: string;
  readonly suite?: Suite;
}

export interface Job {
  readonly experiment: Experiment;
  readonly gates: Gates;
  /** For figures that will be kept or compared: a disturbed run is tried again even if it passes. */
  readonly needCalm?: boolean;
  /** For a first look, which the caller will follow up: no further attempt, whatever the doubt. */
  readonly once?: boolean;
  /** In a sweep or a tuning: the varied settings, by key. */
  readonly values?: RunResult['values'];
}

export interface Run extends Pick<Job, 'experiment' | 'gates'> {
  readonly ledger: Ledger;
  readonly result: RunResult;
}

/** Plays an experiment once into a folder of its own, and judges it. The caller stores the result. */
export async function attempt({ experiment, gates, values }: Job, options: AttemptOptions): Promise<Run> {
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
  const judged = (ledger: Ledger, assessment?: Assessment): Run => {
    const judgement = judge(experiment, ledger, gates, assessment);
    const result = { ...judgement, ...origin, durationMs: ledger.endMs, retried: false, earlierAttempts: [] };
    return { experiment, gates, ledger, result };
  };

  let ledger = new Ledger(worldFor(options.world, experiment));
  try {
    // If the harness is killed, this is what the folder goes on saying.
    store(judged(ledger));
    ledger = await play(experiment, {
      ...options,
      failure: failure.signal,
      onEvent: (event) => {
        folder.record(event);
        options.onEvent?.(event);
      },
    });
  } finally {
    folder.closeHistory();
  }

  const assessment = assess(experiment, ledger);
  folder.writeLosses(assessment.lossRecords());
  if (failure.signal.aborted) ledger.ending = { reason: 'harness-error', detail: String(failure.signal.reason) };
  return judged(ledger, assessment);
}

/** The gates go with the result, so that the history can be judged again as it was, whatever is accepted later. */
export function store({ result, gates }: Run, amendments: Partial<RunResult> = {}): void {
  writeResult(result.dir, { ...result, ...amendments, gates });
}
