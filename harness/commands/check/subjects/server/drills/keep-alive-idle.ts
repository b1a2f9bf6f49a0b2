import type { ServerDrill } from '../server-drill.js';
import { AWAIT_GRACE } from './shared/follow-ups.js';
import { afterWarmUp, idleHold, NO_DRAIN, STOP } from './shared/parts.js';

export const keepAliveIdle: ServerDrill = {
  name: 'keep-alive-idle',
  group: 'stop',
  description: 'The stop signal, with kept-alive connections that are already idle.',
  skipAfter: [...NO_DRAIN, 'idle-connection-blocks-exit'],
  spec: (timings) => ({
    load: [afterWarmUp(timings, { burst: 2, connections: 'keep-alive', release: idleHold(timings) })],
    faults: [{ ...STOP, when: { answered: 2 } }],
  }),
  followUps: [AWAIT_GRACE],
};
