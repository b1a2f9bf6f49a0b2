import { formatMs } from '../../../drill-settings.js';
import type { ServerDrill } from '../server-drill.js';
import { afterWarmUp, HELD_OPEN, idleHoldMs, STOP } from './shared/parts.js';

export const silentConnection: ServerDrill = {
  name: 'silent-connection',
  group: 'stop',
  description: 'The stop signal, with connections that have never sent a byte, as after a preconnect.',
  skipAfter: [...HELD_OPEN, 'idle-connection-blocks-exit'],
  shows: ['idle-connection-blocks-exit'],
  spec(timings, { stop }) {
    const holdMs = idleHoldMs(timings);
    // Only an exit after the client lets go tells a wait for these connections from a deadlock, so no kill may come first.
    const leastGraceMs = holdMs + timings.stopMs + 2000;
    return {
      grace: (stop?.graceMs ?? Infinity) < leastGraceMs ? formatMs(leastGraceMs) : undefined,
      // The request comes first, since a server that takes one connection at a time waits for a silent one.
      load: [
        afterWarmUp(timings, { burst: 1 }),
        { burst: 2, connections: 'silent', start: 'settled', release: formatMs(holdMs) },
      ],
      faults: [{ ...STOP, when: { answered: 1 }, after: '150ms' }],
    };
  },
  notTried: (history) => [
    !history.all('surveyed').some(({ moment, idleConnections }) => moment === 'signal' && idleConnections > 0) &&
      'a silent connection at the signal: the server had closed it by then',
  ],
};
