import type { Drill } from '../drill.js';
import { AWAIT_GRACE } from './shared/follow-ups.js';
import { afterWarmUp, HELD_OPEN, idleHold, STOP } from './shared/parts.js';

export const silentConnection: Drill = {
  name: 'silent-connection',
  description: 'The stop signal, with connections that have never sent a byte, as after a preconnect.',
  skipAfter: [...HELD_OPEN, 'idle-connection-blocks-exit'],
  shows: ['idle-connection-blocks-exit'],
  spec: (timings) => ({
    // The request comes first, since a server that takes one connection at a time waits for a silent one.
    load: [
      afterWarmUp(timings, { burst: 1 }),
      { burst: 2, connections: 'silent', start: 'settled', release: idleHold(timings) },
    ],
    faults: [{ ...STOP, when: { answered: 1 }, after: '150ms' }],
  }),
  followUps: [AWAIT_GRACE],
  notTried: (history) => [
    !history.all('surveyed').some(({ moment, idleConnections }) => moment === 'signal' && idleConnections > 0) &&
      'a silent connection at the signal: the server had closed it by then',
  ],
};
