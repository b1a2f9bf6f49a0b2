import type { Experiment } from '../experiment/experiment.js';
import { RunFolder } from '../history/run-folder.js';
import { type Gates, judge } from '../judge/judge.js';
import { Ledger } from '../judge/ledger.js';
import { explainLosses, lossRecord } from '../judge/losses.js';
import type { Judgement } from '../judge/result.js';
import { type PlayOptions, play } from './play.js';

export interface AttemptOptions extends Omit<PlayOptions, 'failure'> {
  readonly resultsDir: string;
}

export interface Attempt {
  readonly folder: RunFolder;
  readonly ledger: Ledger;
  readonly judgement: Judgement;
}

/** Plays an experiment once into a folder of its own, and judges it. */
export async function attempt(experiment: Experiment, gates: Gates, options: AttemptOptions): Promise<Attempt> {
  const failure = new AbortController();
  const folder = new RunFolder(options.resultsDir, experiment, ({ message }) =>
    failure.abort(`the history could not be written (${message})`),
  );
  let ledger = new Ledger(options.world);
  try {
    // If the harness is killed, this is what the folder goes on saying.
    folder.writeResult(judge(experiment, ledger, { expectations: false }));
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

  const losses = explainLosses(ledger);
  folder.writeLosses(losses, lossRecord);
  if (failure.signal.aborted) ledger.ending = { reason: 'harness-error', detail: String(failure.signal.reason) };
  return { folder, ledger, judgement: judge(experiment, ledger, gates, losses) };
}
