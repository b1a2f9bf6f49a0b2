import { describeExit } from '../../../core/history/generation.js';
import { formatDuration } from '../../../core/primitives/format.js';
import { stopsIn } from '../stops.js';
import { type ItemRule, itemsWere } from './shared/evidence.js';

export const itemInterrupted: ItemRule = {
  severity: 'warning',
  title: 'A stop cuts an item off, and the queue delivers it again',
  cause: 'The worker exits on the stop signal without waiting for every item in progress.',
  fix: 'On the signal, stop fetching, wait until each item in progress is done or has failed, and only then exit.',
  detail:
    'Found when an item that was in progress at a stop has no last line, and is started again. Nothing is lost, but at each deploy ' +
    'such items wait to be delivered again, use up an attempt, and repeat their first steps. One that never comes back is `item-stuck`.',
  fixIn: {
    Node: "Await BullMQ's worker.close() or pg-boss's boss.stop() on {signal}. Wait for your own items with Promise.allSettled, not Promise.all.",
    Python: 'Celery and RQ finish their items on the first SIGTERM. Send it to the main process alone, and only once.',
  },
  needs: 'stop',
  timingIndependent: true,
  detect({ history }) {
    for (const { signal, exit, kill, cut } of stopsIn(history)) {
      const redone = cut.filter(({ takenOverMs }) => takenOverMs !== undefined);
      const [{ takenOverMs = 0 } = {}] = redone;
      if (kill || redone.length === 0) continue;
      const again = `started again, ${redone.length > 1 ? 'the first ' : ''}${formatDuration(takenOverMs - signal.atMs)} after the signal`;
      return `The worker ${describeExit(exit)} ${formatDuration(exit.atMs - signal.atMs)} after its stop signal. ${itemsWere(redone)} cut off and ${again}.`;
    }
    return undefined;
  },
};
