import type { Ran } from '../../../drill.js';
import { formatMs } from '../../../drill-settings.js';
import type { ServerDrill } from '../server-drill.js';
import type { ServerTarget } from '../server-target.js';
import type { KillMoment, ServerTimings } from '../server-timings.js';
import { interleaved, momentsInExchanges } from './shared/kill-moments.js';
import { errorsOtherThan } from './shared/other-errors.js';
import { ON_OWN_STATE } from './shared/own-state.js';
import { afterWarmUp, OUTCOMES } from './shared/parts.js';

const CODE = 'stale-state-blocks-start';
const MOST_MOMENTS = 3;
/** A lock that expires within these seconds blocks nothing for good. */
const PATIENT_RESTART = { when: 'always', delay: ['0ms', '1s', '2s', '4s'], limit: 4 };

const hasServices = ({ base }: ServerTarget): boolean => Object.keys(base?.sections.services ?? {}).length > 0;

export const crashAtStart: ServerDrill = {
  name: 'crash-at-start',
  group: 'crash',
  description: 'SIGKILL part way through a first start, and a new start on the same state.',
  shows: [CODE],
  ...ON_OWN_STATE,
  spec: (timings, target) => ({
    firstStart: { killAfter: timings.kills?.[0] ?? firstMoment(timings, target) },
    supervisor: { restart: PATIENT_RESTART },
    // It may listen before it has repaired its state.
    load: [{ ...afterWarmUp(timings, { burst: 1, timeout: formatMs(2000 + 3 * timings.burstMs) }), warmUp: '7s' }],
    ignore: errorsOtherThan(CODE),
    varies: OUTCOMES,
  }),
  followUps: [
    {
      when: (ran) => ran.run.result.verdict === 'pass' && momentsAfter(ran).length > 0,
      change: (ran) => ({ kills: momentsAfter(ran) }),
      mostTimes: MOST_MOMENTS,
    },
  ],
  findings: (all) => all.filter(({ code }) => code === CODE),
  facts: ({ history }) =>
    history
      .all('start-killed')
      .map(({ step }) => (step ? `last killed after "${step}"` : 'killed as it began to serve')),
  omitsDowntime: true,
};

/** Which exchanges a start has is known only from a run with a relay. */
const firstMoment = ({ fileMoments = [] }: ServerTimings, target: ServerTarget): KillMoment =>
  hasServices(target) ? { exchanges: 1 } : (fileMoments[0] ?? { changes: 1 });

function momentsAfter({ run: { history, experiment }, timings }: Ran<ServerTimings>): readonly KillMoment[] {
  const { kills, fileMoments = [] } = timings;
  if (kills) return kills.slice(1);
  return experiment.kind === 'http' && experiment.plan.services.length > 0
    ? interleaved(momentsInExchanges(history), fileMoments).slice(0, MOST_MOMENTS)
    : fileMoments.slice(1, MOST_MOMENTS);
}
