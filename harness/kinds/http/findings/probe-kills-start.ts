import { gotResponse } from '../../../core/history/events.js';
import { stoppedByProbeWhileStarting } from '../../../core/history/generation.js';
import { formatDuration, pluralise } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { describeFailedProbes, failedProbesOf, marginOfProbes } from './shared/failed-probes.js';

export const probeKillsStart: ProcessRule = {
  severity: 'error',
  title: 'A probe has the worker stopped before it has finished starting',
  cause: 'The start needs longer than the probes allow, or would never have ended.',
  fix: 'Add a start-up probe whose failures and interval cover the slowest start, or raise those of the one that you have.',
  detail:
    'Found when a liveness or start-up probe has a generation stopped that was never ready. ' +
    'The next start takes as long, so the worker may never come up. Kubernetes shows this as CrashLoopBackOff.',
  hides: { 'worker-hung': 'coarser' },
  margin: marginOfProbes,
  countedIn: ['livenessKills'],

  adviceFor({ history }) {
    const stopped = history.generations.find(stoppedByProbeWhileStarting);
    return stopped && gotResponse(failedProbesOf(stopped, history).at(-1)?.result)
      ? {
          cause:
            "The worker responded to the probe. Either the probe's path is wrong, or that route fails until the start is over.",
        }
      : undefined;
  },
  detect({ history }) {
    const stopped = history.generations.filter(stoppedByProbeWhileStarting);
    const [first] = stopped;
    if (!first?.stopping) return undefined;
    const failures = failedProbesOf(first, history);
    const often = stopped.length > 1 ? ` That happened ${pluralise(stopped.length, 'time')}.` : '';
    return `The worker was stopped ${formatDuration(first.stopping.atMs - first.spawnedMs)} into its start, having failed ${describeFailedProbes(failures)}.${often}`;
  },
};
