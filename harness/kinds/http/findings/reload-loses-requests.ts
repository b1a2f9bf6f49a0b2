import type { EventOf } from '../../../core/history/events.js';
import { describeExit } from '../../../core/history/generation.js';
import { countRequests } from '../../../core/primitives/format.js';
import type { LazyList } from '../../../core/primitives/lazy-list.js';
import type { Evidence, ProcessRule } from '../../shared/process/evidence.js';
import type { Loss } from '../../shared/process/losses.js';
import { describeFailures } from './shared/losses-before-faults.js';

export const reloadLosesRequests: ProcessRule = {
  severity: 'error',
  title: 'Requests are lost during a reload',
  cause: 'The old workers are ended without a drain, or the listener is closed before the new ones have it.',
  fix: 'Keep the listening socket open in the master, start the new workers, and only then let the old ones drain.',
  detail: 'Found when a request fails between a `reload` fault and the next fault, and none failed before it.',
  timingIndependent: true,
  adviceFor(evidence) {
    const { lost, exit } = lossyReload(evidence) ?? {};
    if (exit)
      return {
        cause: 'The worker exits on this signal. Either it is not the reload signal, or the reload crashes the worker.',
        fix: 'Send the signal that its manual names for a reload, or handle this one.',
      };
    return lost?.some(({ request }) => request.cause !== undefined)
      ? undefined
      : {
          cause:
            'The worker kept its connections, and refuses or fails requests while it reloads or with its new settings.',
          fix: 'Serve with the old settings until the new ones are loaded.',
        };
  },

  losses: (evidence) => lossyReload(evidence)?.lost ?? evidence.losses.to(),

  detect(evidence) {
    const reload = lossyReload(evidence);
    if (!reload) return undefined;
    const exited = reload.exit ? ` The main process ${describeExit(reload.exit)}.` : '';
    return `${countRequests(reload.lost.length)} failed after the reload signal: ${describeFailures(reload.lost)}.${exited}`;
  },
};

/** The first reload that lost requests, with the main process's exit if that followed. */
function lossyReload({ history, losses }: Evidence): { lost: LazyList<Loss>; exit?: EventOf<'exited'> } | undefined {
  for (const { beganMs, generation } of history.all('reload-ended')) {
    const untilMs = history.all('fault-fired').find(({ atMs }) => atMs > beganMs)?.atMs ?? Infinity;
    if (losses.all.some(({ request }) => request.endedMs < beganMs)) break;
    const lost = losses.all.filter(({ request }) => request.endedMs < untilMs);
    const exit = history.generations[generation - 1]?.exit;
    if (lost.length > 0) return { lost, exit: exit && exit.atMs < untilMs ? exit : undefined };
  }
  return undefined;
}
