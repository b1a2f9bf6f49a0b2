import type { ServerDrill } from '../server-drill.js';
import { afterWarmUp, BURST, RESTART } from './shared/parts.js';

export const restart: ServerDrill = {
  name: 'restart',
  group: 'stop',
  description: 'After traffic, a stop and a new start on the same port.',
  skipAfter: ['signal-not-forwarded', 'port-not-reusable'],
  shows: ['port-not-reusable'],
  spec: (timings) => ({
    supervisor: RESTART,
    grace: timings.neverExits ? '300ms' : undefined,
    load: [
      afterWarmUp(timings, { burst: BURST }),
      afterWarmUp(timings, { burst: 1, sends: 'flow', start: 'restarted' }),
    ],
    faults: [{ do: 'replace', when: { answered: BURST } }],
  }),
};
