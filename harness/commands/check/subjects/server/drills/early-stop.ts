import { formatMs } from '../../../drill-settings.js';
import type { ServerDrill } from '../server-drill.js';
import { errorsOtherThan } from './shared/other-errors.js';
import { HELD_OPEN, OUTCOMES, STOP } from './shared/parts.js';

export const earlyStop: ServerDrill = {
  name: 'early-stop',
  group: 'start',
  description: 'The stop signal, half way through the start.',
  skipAfter: HELD_OPEN,
  shows: ['signal-lost-at-start'],
  spec: ({ listenMs, startMs, stopMs }) => ({
    // Long enough to finish the start and then stop, whatever the real grace is.
    grace: formatMs(3000 + 3 * startMs + stopMs),
    load: [{ burst: 1, start: formatMs(listenMs / 2) }],
    faults: [{ ...STOP, when: { at: '0ms' } }],
    beforeLogin: true,
    ignore: errorsOtherThan('signal-lost-at-start'),
    varies: OUTCOMES,
  }),
  // A start that is cut short may fairly end in any way.
  findings: (all) => all.filter(({ code }) => code === 'signal-lost-at-start'),
  notTried: ({ generations: [first] }) => [
    (first?.listeningMs ?? Infinity) < (first?.signals[0]?.atMs ?? Infinity) &&
      'a signal during start-up: the server listened before the signal came',
  ],
};
