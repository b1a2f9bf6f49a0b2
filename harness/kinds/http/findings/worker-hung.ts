import { formatDuration, requestsWere } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { describeFailedProbes, failedProbesOf, marginOfProbes } from './shared/failed-probes.js';

export const workerHung: ProcessRule = {
  severity: 'error',
  title: 'The worker stayed alive but stopped answering, until its liveness probe had it stopped',
  cause: 'If the probes timed out, it deadlocked or was frozen. If they got a status, check the path.',
  fix: 'Find what blocks it. A shorter supervisor.liveness.interval, fewer failures and a shorter grace cut the cost.',
  detail:
    'A hang costs every request from its start until the replacement is ready: the failed probes, then the whole ' +
    'grace if the worker is too stuck to act on the stop signal, then a start.',

  margin: marginOfProbes,
  countedIn: ['livenessKills'],
  losses: ({ losses }) => losses.to('hang'),
  detect({ history, losses }) {
    const generation = history.generations.find(({ stopping }) => stopping?.reason === 'liveness');
    if (!generation?.stopping) return undefined;
    const failures = failedProbesOf(generation, history);
    const lost = losses.to('hang').length;
    return `The worker was stopped ${formatDuration(generation.stopping.atMs - (history.generations[0]?.spawnedMs ?? 0))} after launch, having failed ${describeFailedProbes(failures)}. ${requestsWere(lost)} lost to the hang.`;
  },
};
