import { formatMs } from '../../../drill-settings.js';
import type { ServerDrill } from '../server-drill.js';
import { errorsOtherThan } from './shared/other-errors.js';
import { ON_OWN_STATE, whyStateIsNotOwn } from './shared/own-state.js';
import { afterWarmUp, HELD_OPEN, OUTCOMES } from './shared/parts.js';

export const startTogether: ServerDrill = {
  name: 'start-together',
  group: 'start',
  description: 'Two first starts at once, on the same state.',
  shows: ['start-race'],
  skipAfter: HELD_OPEN,
  races: true,
  skipFor: (control, target) =>
    whyStateIsNotOwn(control, target) ??
    (target.port === undefined ? undefined : 'two copies cannot share one port; have it read PORT, or pass it {port}'),
  suggests: (target, control) => (target.port === undefined ? ON_OWN_STATE.suggests?.(target, control) : undefined),
  spec: (timings, { port }) => ({
    // A skipped drill is still written out, and a fixed port allows no second replica.
    ...(port === undefined && {
      replicas: 2,
      firstStart: { together: formatMs(500 + 2 * (timings.startMs + timings.warmMs + timings.burstMs)) },
    }),
    load: [afterWarmUp(timings, { burst: 1 })],
    ignore: errorsOtherThan('start-race'),
    varies: OUTCOMES,
  }),
  findings: (all) => all.filter(({ code }) => code === 'start-race'),
  facts({ history, result }) {
    if (result.findings.some(({ code }) => code === 'start-race')) return [];
    const rounds = history.all('copy-tried').map(({ round }) => round);
    return rounds.length > 0 ? [rounds.includes('alone') ? 'one copy at a time' : 'both copies served'] : [];
  },
  omitsDowntime: true,
};
