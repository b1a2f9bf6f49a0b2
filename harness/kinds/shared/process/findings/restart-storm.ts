import { failedToStart, restartDelayMs } from '../../../../core/history/generation.js';
import { formatDuration, pluralise } from '../../../../core/primitives/format.js';
import type { ProcessRule } from '../evidence.js';

const LEAST_FAILED_STARTS = 3;

export const restartStorm: ProcessRule = {
  severity: 'warning',
  title: 'A worker that cannot start is restarted without delay or limit',
  cause:
    'Nothing slows the restarts or ends them, so they burn the machine while the service looks as if it were starting.',
  fix: 'Set supervisor.restart.delay to a growing ladder, and a limit, so that the failure becomes visible.',
  detail:
    `Found when the policy has no limit, and ${LEAST_FAILED_STARTS} or more generations exit before they serve and are ` +
    'restarted at once. No restart policy can make such a worker answer: the policy decides only what the failure ' +
    'costs the machine, and whether anybody is told.',

  detect({ history, plan }) {
    if (plan.supervisor.restart.limit !== undefined) return undefined;
    const failed = history.generations.filter(
      (generation) =>
        failedToStart(generation) && generation.decided?.decision === 'restart' && restartDelayMs(generation) === 0,
    );
    if (failed.length < LEAST_FAILED_STARTS) return undefined;
    const spanMs = (failed.at(-1)?.exit?.atMs ?? 0) - (failed[0]?.spawnedMs ?? 0);
    return `The worker failed to start ${pluralise(failed.length, 'time')} in ${formatDuration(spanMs)}, and was restarted at once each time.`;
  },
};
