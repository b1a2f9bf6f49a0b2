import { pluralise } from '../../../primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { stalledStops } from './shared/stalled-stops.js';

export const idleConnectionBlocksExit: ProcessRule = {
  severity: 'error',
  title: 'Everything is answered, but idle kept-alive connections hold the worker up',
  cause:
    'It waits for its connections to close, and a proxy or client that keeps them alive has no reason to close them.',
  fix: 'On the stop signal, close the idle connections, and send "Connection: close" with each remaining response.',
  detail:
    'Found when only idle connections are left, the listener is closed, and the worker is either killed at the end of ' +
    'the grace or exits as soon as the client lets go. Behind a proxy, every deploy then waits for a timeout or ends in ' +
    'SIGKILL, and whatever should follow the drain never runs.',
  fixIn: {
    Node:
      'server.close() closes only the connections that are idle at that moment. Set "Connection: close" on the responses ' +
      'that are still open, and call server.closeIdleConnections() until it has closed.',
    Python: 'With asyncio, keep a set of the open connections and close those that are between requests.',
    Go: 'srv.Shutdown does this. Closing the listener and waiting on a WaitGroup of connections does not.',
  },
  needs: 'stop',
  timingIndependent: true,

  detect(evidence) {
    const stop = stalledStops(evidence).find(
      ({ idleConnections, streams, listeners }) => idleConnections > 0 && streams + listeners.length === 0,
    );
    return stop && `With ${pluralise(stop.idleConnections, 'idle connection')} open, the worker ${stop.description}.`;
  },
};
