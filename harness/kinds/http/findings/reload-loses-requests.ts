import { describeExit } from '../../../history/generation.js';
import { countRequests } from '../../../primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { describeFailures } from './shared/losses-before-faults.js';

export const reloadLosesRequests: ProcessRule = {
  severity: 'error',
  title: 'Requests are lost during a reload',
  cause: 'The old workers are ended without a drain, or the listener is closed before the new ones have it.',
  fix: 'Keep the listening socket open in the master, start the new workers, and only then let the old ones drain.',
  detail: 'Found when a request fails between a `reload` fault and the next fault, and none failed before it.',
  timingIndependent: true,
  adviceFor: ({ history }) =>
    history
      .all('reload-ended')
      .some(({ generation, atMs }) => (history.generations[generation - 1]?.exit?.atMs ?? Infinity) <= atMs)
      ? {
          cause: 'The worker does not take this signal for a reload: it exits.',
          fix: 'Send the signal that its manual names for a reload, or handle this one.',
        }
      : undefined,

  detect({ history, losses }) {
    for (const { beganMs, generation } of history.all('reload-ended')) {
      const untilMs = history.all('fault-fired').find(({ atMs }) => atMs > beganMs)?.atMs ?? Infinity;
      if (losses.all.some(({ request }) => request.endedMs < beganMs)) break;
      const lost = losses.all.filter(({ request }) => request.endedMs < untilMs);
      const exit = history.generations[generation - 1]?.exit;
      const exited = exit && exit.atMs < untilMs ? ` The main process ${describeExit(exit)}.` : '';
      if (lost.length > 0)
        return `${countRequests(lost.length)} failed after the reload signal: ${describeFailures(lost)}.${exited}`;
    }
    return undefined;
  },
};
