import type { ServerDrill } from '../server-drill.js';
import { AIM_AGAIN, AWAIT_GRACE } from './shared/follow-ups.js';
import { busyBurst, faultMidBurst, idleHold, NO_DRAIN, STOP } from './shared/parts.js';

export const keepAliveHeld: ServerDrill = {
  name: 'keep-alive-held',
  group: 'stop',
  description: 'The same on kept-alive connections, which the client then leaves open, as a proxy would.',
  skipAfter: NO_DRAIN,
  needsWork: 'request',
  spec: (timings) => ({
    load: [busyBurst(timings, { connections: 'keep-alive', release: idleHold(timings) })],
    faults: [faultMidBurst(timings, STOP)],
  }),
  followUps: [...AIM_AGAIN, AWAIT_GRACE],
};
