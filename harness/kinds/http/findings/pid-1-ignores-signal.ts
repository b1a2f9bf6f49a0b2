import type { ProcessRule } from '../../shared/process/evidence.js';
import { marginOfStall, stalledStops } from './shared/stops.js';

export const pid1IgnoresSignal: ProcessRule = {
  severity: 'error',
  title: 'The worker is PID 1, and the stop signal does nothing to it',
  cause:
    'The kernel drops a signal for which PID 1 has no handler. A handler that leaves the listener open looks the same from outside.',
  fix: 'Handle the signal: stop listening, finish the open requests, then exit. An init such as tini makes the signal arrive, but drains nothing.',
  detail:
    'Found when the main process is PID 1 of a container or a namespace, holds the port, and still does when it is ' +
    'killed. Outside a container the same server dies of the signal at once, so only there does every stop take the whole grace.',
  recipeIn: ['Node', 'Next.js', 'NestJS', 'Python', 'Go', 'Ruby', 'Java'],
  needs: 'stop',
  margin: marginOfStall,
  hides: { 'never-exits': 'coarser' },
  countedIn: ['graceKills'],

  detect(evidence) {
    const stop = stalledStops(evidence).find(
      ({ generation, stall }) =>
        generation.pid1 &&
        stall.listeners.some(({ pid }) => pid === generation.pid) &&
        // A worker that no longer answers has got the signal, and is blocked in its handler.
        stall.lastProbe !== 'timeout',
    );
    return stop && `The worker ran as PID 1. It ${stop.stall.description}. It was still listening.`;
  },
};
