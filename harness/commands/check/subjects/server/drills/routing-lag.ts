import type { ServerDrill } from '../server-drill.js';
import { afterWarmUp, BURST, HELD_OPEN, OUTCOMES, rateFor, STOP } from './shared/parts.js';

export const routingLag: ServerDrill = {
  name: 'routing-lag',
  group: 'stop',
  description: 'New connections go on arriving after the signal, until a balancer has noticed.',
  option: {
    given: ({ routingLag }) => routingLag,
    usage: '--routing-lag DURATION',
    example: '--routing-lag 500ms',
    tries: 'late traffic from a balancer',
  },
  skipAfter: HELD_OPEN,
  spec: (timings, { routingLag }) => ({
    supervisor: { routingLag },
    load: [
      afterWarmUp(timings, { burst: 1 }),
      { rate: rateFor(BURST - 1, Math.max(timings.burstMs, 250)), duration: routingLag, start: 'signalled' },
    ],
    faults: [{ ...STOP, when: { answered: 1 } }],
    varies: OUTCOMES,
  }),
};
