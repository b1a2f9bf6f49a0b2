import { formatDuration, pluralise, requestsWere } from '../../../../core/primitives/format.js';
import type { ProcessRule } from '../evidence.js';

export const gaveUp: ProcessRule = {
  severity: 'error',
  title: 'The supervisor reached its restart limit, and everything after that was lost',
  cause: 'The worker exited more often than supervisor.restart.limit allows.',
  fix: 'Alert on giving up. If the crashes are passing ones, set supervisor.restart.window so that old ones stop counting.',
  detail:
    'A limit is right for a worker that cannot start. With no window, it also counts crashes that lie days apart.',
  timingIndependent: true,
  countedIn: ['gaveUp'],
  losses: ({ losses }) => losses.to('gave-up'),

  adviceFor: ({ plan }) =>
    plan.supervisor.restart.windowMs === undefined
      ? undefined
      : { fix: 'Alert on giving up. If the crashes are passing ones, raise the limit or shorten its window.' },
  detect({ history, losses, plan }) {
    const decided = history.generations.find((generation) => generation.decided?.decision === 'give-up')?.decided;
    if (!decided) return undefined;
    const lost = losses.to('gave-up').length;
    const limit = pluralise(plan.supervisor.restart.limit ?? 0, 'restart');
    return `The supervisor gave up ${formatDuration(decided.atMs - (history.generations[0]?.spawnedMs ?? 0))} after launch, at its limit of ${limit}.${plan.load.length > 0 ? ` ${requestsWere(lost)} lost after that.` : ''}`;
  },
};
