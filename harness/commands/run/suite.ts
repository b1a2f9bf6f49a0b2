import pLimit from 'p-limit';
import type { Sink } from '../../core/history/events.js';
import { mapCollectingErrors } from '../../core/primitives/bad-input.js';
import { portIn } from '../../engine/supervisor/worker-schema.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import type { AttemptOptions, Run, RunRequest } from './attempt.js';
import { run } from './run.js';
import { checkRunnable } from './worlds.js';

export interface SuiteObserver {
  /** Returns the listener for the run's events. */
  started(experiment: Experiment): Sink | undefined;
  finished(run: Run): void;
}

export interface SuiteOptions extends Omit<AttemptOptions, 'onEvent'> {
  readonly parallel: number;
  readonly observer: SuiteObserver;
}

/** Results are in the order of the requests. After an abort, requests that had not begun have no result. */
export async function runSuite(requests: readonly RunRequest[], options: SuiteOptions): Promise<RunResult[]> {
  const { world, signal, parallel, observer } = options;
  mapCollectingErrors([...new Set(requests.map(({ experiment }) => experiment))], (experiment) =>
    checkRunnable(world, experiment),
  );

  const runOne = async (request: RunRequest): Promise<RunResult[]> => {
    if (signal?.aborted) return [];
    const finished = await run(request, { ...options, onEvent: observer.started(request.experiment) });
    observer.finished(finished);
    return [finished.result];
  };

  const limit = pLimit(parallel);
  // Experiments that name the same port take turns.
  const turnsByPort = new Map(requests.map(({ experiment }) => [portOf(experiment), pLimit(1)]));
  turnsByPort.delete(undefined);
  const settled = await Promise.allSettled(
    requests.map((request) =>
      limit(() => turnsByPort.get(portOf(request.experiment))?.(runOne, request) ?? runOne(request)),
    ),
  );
  return settled.flatMap((outcome) => {
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  });
}

const portOf = ({ plan }: Experiment): number | undefined =>
  'worker' in plan ? (plan.worker.port ?? portIn(plan.worker.env.PORT)) : undefined;
