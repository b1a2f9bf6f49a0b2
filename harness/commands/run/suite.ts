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
  readonly observer?: SuiteObserver;
}

export const repeated = (request: RunRequest, times = 1): RunRequest[] => Array.from({ length: times }, () => request);

/** Results are in the order of the requests. After an abort, requests that had not begun have no result. */
export async function runSuite(requests: readonly RunRequest[], options: SuiteOptions): Promise<RunResult[]> {
  const { world, signal, parallel, observer } = options;
  mapCollectingErrors([...new Set(requests.map(({ experiment }) => experiment))], (experiment) =>
    checkRunnable(world, experiment),
  );

  const runOne = async (request: RunRequest): Promise<RunResult[]> => {
    if (signal?.aborted) return [];
    const finished = await run(request, { ...options, onEvent: observer?.started(request.experiment) });
    observer?.finished(finished);
    return [finished.result];
  };

  const limit = pLimit(parallel);
  // Experiments that name the same port take turns.
  const turnsByPort = new Map(
    requests.flatMap(({ experiment }) => portsOf(experiment)).map((port) => [port, pLimit(1)]),
  );
  const inTurn = (request: RunRequest, [port = 0, ...rest]: readonly number[]): Promise<RunResult[]> =>
    turnsByPort.get(port)?.(inTurn, request, rest) ?? runOne(request);
  const settled = await Promise.allSettled(
    requests.map((request) => limit(inTurn, request, portsOf(request.experiment))),
  );
  return settled.flatMap((outcome) => {
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  });
}

/** In rising order, so that two experiments never wait for each other. */
function portsOf({ plan }: Experiment): number[] {
  if (!('worker' in plan)) return [];
  const ports = [plan.worker.port ?? portIn(plan.worker.env.PORT), ...plan.services.map(({ port }) => port)];
  return [...new Set(ports)].filter((port) => port !== undefined).sort((a, b) => a - b);
}
