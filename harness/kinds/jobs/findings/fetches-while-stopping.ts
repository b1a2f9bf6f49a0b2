import { PROMPT_EXIT_MS } from '../../../core/history/generation.js';
import { formatDuration, pluralise } from '../../../core/primitives/format.js';
import { lowest } from '../../../core/primitives/statistics.js';
import { timesOf } from '../item-tracker.js';
import { begunAfterSignal, stopsIn } from '../stops.js';
import type { ItemRule } from './shared/evidence.js';

export const fetchesWhileStopping: ItemRule = {
  severity: 'warning',
  title: 'After the stop signal, the worker takes items until the queue is empty',
  cause:
    'The worker waits for the queue to be empty rather than for its items in progress, or it had prefetched them all.',
  fix: 'Stop fetching on the signal, and prefetch no more than can be done within the grace.',
  detail:
    'Found when the only worker finishes an item that it began after the signal, begins another, and leaves none for the next ' +
    'worker. Behind a longer queue, such a stop ends in SIGKILL.',
  needs: 'stop',
  timingIndependent: true,
  detect({ history, plan, results }) {
    if (plan.replicasStarted > 1) return undefined;
    for (const stop of stopsIn(history)) {
      const { signal, exit, kill } = stop;
      const begun = begunAfterSignal(stop);
      // The signal may take a moment to reach the handler.
      const late = begun.filter(({ startMs }) => startMs > signal.atMs + PROMPT_EXIT_MS);
      const firstEndMs = lowest(late.flatMap(({ end }) => end?.atMs ?? [])) ?? Infinity;
      const leftNone = results.every((result) => (timesOf(result, 'start')[0] ?? Infinity) <= exit.atMs);
      if (!kill && leftNone && late.some(({ startMs }) => startMs >= firstEndMs))
        return `The worker began ${pluralise(begun.length, 'item')} after ${signal.signal}, all that were left, and exited after ${formatDuration(exit.atMs - signal.atMs)}.`;
    }
    return undefined;
  },
};
