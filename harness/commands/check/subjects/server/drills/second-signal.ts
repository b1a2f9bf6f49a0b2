import { formatMs } from '../../../drill-settings.js';
import type { ServerDrill } from '../server-drill.js';
import { AIM_AGAIN } from './shared/follow-ups.js';
import { busyBurst, faultMidBurst, NO_DRAIN, STOP } from './shared/parts.js';

export const secondSignal: ServerDrill = {
  name: 'second-signal',
  group: 'stop',
  description: 'The stop signal twice, the second during the drain.',
  skipAfter: NO_DRAIN,
  needsWork: 'request',
  spec: (timings, { stop: { signal } = {} }) => ({
    load: [busyBurst(timings, {}, 2)],
    faults: [
      faultMidBurst(timings, STOP),
      {
        do: 'signal',
        signal,
        when: { signalled: 1 },
        after: formatMs(timings.aim !== 'at-work' ? 40 : Math.min(40, timings.workMs / 8)),
        needsInFlight: true,
      },
    ],
  }),
  followUps: AIM_AGAIN,
};
