import { failedToStart, restartDelayMs } from '../../../../core/history/generation.js';
import { formatDuration, pluralise } from '../../../../core/primitives/format.js';
import type { ProcessRule } from '../evidence.js';

const LEAST_FAILED_STARTS = 3;

export const restartStorm: ProcessRule = {
  severity: 'warning',
  title: 'A worker that cannot start is restarted without delay or limit',
  cause: 'The restart policy has neither a delay nor a limit.',
  fix: 'Set supervisor.restart.delay to growing delays, and a limit, so that the failure becomes visible.',
  detail:
    `Found when the policy has no limit, and ${LEAST_FAILED_STARTS} or more generations exit before they serve and are ` +
    'restarted at once. The restarts use up CPU, and the service looks as if it were starting.',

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
