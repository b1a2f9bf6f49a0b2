import { sum } from 'd3-array';
import { restartDelayMs } from '../../../core/history/generation.js';
import { countRequests, formatDuration, pluralise } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';

export const backoffCost: ProcessRule = {
  severity: 'note',
  title: 'Requests were lost while the supervisor waited to restart a worker that had served',
  cause: 'No worker listens during supervisor.restart.delay.',
  fix: 'Make the first delays short, and set supervisor.restart.resetAfter so that a healthy run resets them.',
  detail:
    'A delay spares the machine when the worker cannot start, and loses requests when it can. Those lost while the ' +
    'next worker started are not counted.',

  adviceFor: ({ plan }) =>
    plan.supervisor.restart.resetAfterMs === undefined
      ? undefined
      : { fix: 'Make the first delays shorter, or the healthy run that resets them.' },
  detect({ history, losses }) {
    const lost = losses.to('restart-delay').filter(({ generation }) => generation?.upMs !== undefined);
    if (lost.length === 0) return undefined;
    const delaysMs = history.generations
      .filter(({ upMs }) => upMs !== undefined)
      .map(restartDelayMs)
      .filter((ms) => ms > 0);
    return `${countRequests(lost.length)} arrived during ${pluralise(delaysMs.length, 'restart delay')} (${formatDuration(sum(delaysMs))}${delaysMs.length === 1 ? '' : ' in all'}), with no worker to answer.`;
  },
};
