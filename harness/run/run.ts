import type { Experiment } from '../experiment/experiment.js';
import { ruleOnAttempts } from '../judge/attempts.js';
import type { Gates } from '../judge/judge.js';
import type { Ledger } from '../judge/ledger.js';
import type { Judgement, RunResult } from '../judge/result.js';
import { type AttemptOptions, attempt } from './attempt.js';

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

export interface Run {
  readonly experiment: Experiment;
  readonly ledger: Ledger;
  readonly result: RunResult;
}

/** Runs an experiment to a verdict. Every attempt that it takes is stored. */
export async function run(
  { experiment, gates, needCalm = false, once = false, values }: Job,
  options: AttemptOptions,
): Promise<Run> {
  const judgements: Judgement[] = [];
  const earlierAttempts: string[] = [];
  for (;;) {
    const { folder, ledger, judgement } = await attempt(experiment, gates, options);
    judgements.push(judgement);
    const ruling = once ? judgement : ruleOnAttempts(judgements, needCalm);
    const result: RunResult = {
      ...judgement,
      ...(ruling !== 'again' && ruling),
      values,
      dir: folder.dir,
      retried: earlierAttempts.length > 0,
      earlierAttempts: [...earlierAttempts],
    };
    folder.writeResult(result);
    if (ruling !== 'again') return { experiment, ledger, result };
    earlierAttempts.push(folder.dir);
  }
}
