import { gotResponse } from '../../../core/history/events.js';
import { lastFreeze } from '../../../core/history/generation.js';
import { formatDuration, requestsWere } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { describeFailedProbes, failedProbesOf, firstStoppedByProbe, marginOfProbes } from './shared/failed-probes.js';

export const workerHung: ProcessRule = {
  severity: 'error',
  title: 'The worker stayed alive but failed its liveness probe, and was stopped',
  cause: 'The worker is deadlocked, or too busy to answer, or the probe waits for something else.',
  fix: 'Find what blocks the worker. A shorter supervisor.liveness.interval, fewer failures and a shorter grace cut the cost.',
  detail:
    'A hang costs every request from its start until the replacement is ready: the failed probes, then the whole ' +
    'grace if the worker is too stuck to act on the stop signal, then a start.',

  margin: marginOfProbes,
  countedIn: ['livenessKills'],
  losses: ({ losses }) => losses.to('hang'),
  adviceFor({ history }) {
    const generation = firstStoppedByProbe(history);
    const last = generation && failedProbesOf(generation, history).at(-1);
    if (!last) return undefined;
    if (lastFreeze(generation, last.atMs, last.atMs))
      return {
        cause: 'A fault had frozen the worker.',
        fix: 'A shorter supervisor.liveness.interval, fewer failures and a shorter grace cut the cost of a hang.',
      };
    if (gotResponse(last.result))
      return {
        cause:
          "The worker responded, so it did not hang. Either the probe's path is wrong, or that route reports a failure.",
        fix: 'Probe a route that fails only when a restart would help.',
      };
    return last.result === 'timeout'
      ? undefined
      : {
          cause: 'The worker no longer took connections.',
          fix: 'Have the worker exit when its listener or its serving child is gone.',
        };
  },
  detect({ history, losses }) {
    const generation = firstStoppedByProbe(history);
    if (!generation?.stopping) return undefined;
    const failures = failedProbesOf(generation, history);
    const lost = losses.to('hang').length;
    return `The worker was stopped ${formatDuration(generation.stopping.atMs - (history.generations[0]?.spawnedMs ?? 0))} after launch, having failed ${describeFailedProbes(failures)}. ${requestsWere(lost)} lost to the hang.`;
  },
};
