import { isHttp2 } from '../../../../../core/history/events.js';
import type { ServerDrill } from '../server-drill.js';
import { AIM_AGAIN } from './shared/follow-ups.js';
import { busyBurst, faultMidBurst, NO_DRAIN, OUTCOMES, STOP, steadySpec } from './shared/parts.js';

export const keepAliveReused: ServerDrill = {
  name: 'keep-alive-reused',
  group: 'stop',
  description: 'Connections that are kept alive get further requests during the drain.',
  skipAfter: NO_DRAIN,
  needsWork: 'handler',
  // In HTTP/2 a request need not wait for the one before it.
  spec: (timings, target) =>
    isHttp2(target.protocol)
      ? steadySpec(timings, target, { connections: 'keep-alive', release: '0ms' })
      : {
          load: [busyBurst(timings, { connections: 'keep-alive', followUp: true, release: '0ms' })],
          faults: [faultMidBurst(timings, STOP)],
          varies: ['sent', ...OUTCOMES],
        },
  followUps: AIM_AGAIN,
};
