import type { ProcessRule } from '../../shared/process/evidence.js';
import { stalledStops } from './shared/stalled-stops.js';

export const neverExits: ProcessRule = {
  severity: 'error',
  title: 'No request is left, and the worker still has to be killed',
  cause:
    'If it still listens, it ignores the signal. If not, a timer, thread or pool keeps it alive; which one is unknown from outside.',
  fix: 'Handle the signal. When the drain is over, close or stop everything else that is running, or exit outright.',
  detail:
    'Every stop then takes the whole grace and ends in SIGKILL. A worker that is merely slow to clean up looks the same ' +
    'until it exits, so compare the time that it was given with what it needs.',
  fixIn: {
    Node: 'process.getActiveResourcesInfo() lists what keeps it alive. Clear or unref() timers, and end pools.',
    Python: 'A thread that is not a daemon keeps the interpreter alive: signal it to stop, and join it.',
    Go: 'Look for a goroutine that main waits on and nothing cancels. SIGQUIT prints them all.',
  },

  needs: 'stop',

  detect(evidence) {
    const stop = stalledStops(evidence).find(
      ({ idleConnections, streams, listeners }) => listeners.length > 0 || idleConnections + streams === 0,
    );
    return (
      stop &&
      `The worker ${stop.description}. ${stop.listeners.length > 0 ? 'It was still listening.' : 'It had no connection left.'}`
    );
  },
};
