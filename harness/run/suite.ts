import pLimit from 'p-limit';
import { mapAllOrRefuse } from '../experiment/bad-input.js';
import type { Experiment } from '../experiment/experiment.js';
import type { Sink } from '../history/events.js';
import type { RunResult } from '../judge/result.js';
import type { AttemptOptions, Job, Run } from './attempt.js';
import { checkRunnable } from './kinds.js';
import { run } from './run.js';

export interface SuiteObserver {
  /** Returns what hears the run's events. */
  started(experiment: Experiment): Sink | undefined;
  finished(run: Run): void;
}

export interface SuiteOptions extends Omit<AttemptOptions, 'onEvent'> {
  readonly parallel: number;
  readonly observer: SuiteObserver;
}

/** Results come in the order of the jobs. After an abort, jobs that had not begun give none. */
export async function runSuite(jobs: readonly Job[], options: SuiteOptions): Promise<RunResult[]> {
  const { world, signal, parallel, observer } = options;
  mapAllOrRefuse([...new Set(jobs.map(({ experiment }) => experiment))], (experiment) =>
    checkRunnable(world, experiment),
  );

  const runOne = async (job: Job): Promise<RunResult[]> => {
    if (signal?.aborted) return [];
    const finished = await run(job, { ...options, onEvent: observer.started(job.experiment) });
    observer.finished(finished);
    return [finished.result];
  };

  const limit = pLimit(parallel);
  // Experiments that name the same port take turns.
  const turnsByPort = new Map(jobs.map(({ experiment }) => [portOf(experiment), pLimit(1)]));
  turnsByPort.delete(undefined);
  const settled = await Promise.allSettled(
    jobs.map((job) => limit(() => turnsByPort.get(portOf(job.experiment))?.(runOne, job) ?? runOne(job))),
  );
  return settled.flatMap((outcome) => {
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  });
}

const portOf = (experiment: Experiment): number | undefined =>
  'worker' in experiment ? experiment.worker.port : undefined;
