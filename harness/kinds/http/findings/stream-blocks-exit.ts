import { pluralise } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { marginOfStall, stalledStops } from './shared/stops.js';

export const streamBlocksExit: ProcessRule = {
  severity: 'error',
  title: 'An event stream or an upgraded socket is never ended, and holds the worker up',
  cause:
    'The drain waits for a response that never ends. If a stop with no stream open needs the kill too, that is never-exits.',
  fix: 'Keep a set of the open streams and end each on the stop signal, so that its client reconnects elsewhere.',
  detail:
    'Found when a stream is still open, the listener is closed, and the worker is either killed at the end of the grace ' +
    'or exits as soon as the client hangs up.',
  fixIn: {
    Node: 'Call res.end() on each event stream, and ws.close(1001) on each WebSocket. closeAllConnections() does not reach upgraded sockets.',
    Python:
      "Make each stream's generator watch a shutdown event. uvicorn's --timeout-graceful-shutdown is the last resort.",
    Go: 'Use srv.RegisterOnShutdown to cancel a context that every stream handler selects on.',
  },
  needs: 'stop',
  margin: marginOfStall,
  countedIn: ['graceKills'],

  detect(evidence) {
    const stall = stalledStops(evidence, 'streams')[0]?.stall;
    return stall && `With ${pluralise(stall.streams, 'stream')} open, the worker ${stall.description}.`;
  },
};
