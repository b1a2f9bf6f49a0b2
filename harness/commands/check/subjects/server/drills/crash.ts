import type { ServerDrill } from '../server-drill.js';
import { afterWarmUp, BURST, busyBurst, OUTCOMES, RESTART } from './shared/parts.js';

export const crash: ServerDrill = {
  name: 'crash',
  group: 'crash',
  description: 'SIGKILL for the whole tree, and the time until it is ready again.',
  skipAfter: ['port-not-reusable'],
  shows: ['stale-state-blocks-start'],
  spec: (timings) => ({
    supervisor: RESTART,
    load: [
      busyBurst({ ...timings, aim: timings.aim === 'at-work' ? 'at-work' : 'half-sent' }),
      afterWarmUp(timings, { burst: 1, sends: 'flow', start: 'restarted' }),
    ],
    faults: [{ do: 'kill', target: 'tree', when: { inFlight: BURST }, after: '20ms' }],
    varies: OUTCOMES,
  }),
};
