import { formatDuration } from '../../../core/primitives/format.js';
import { disruptionOf, type ItemRule, itemsWere, withOutcome } from './shared/evidence.js';

export const itemStuck: ItemRule = {
  severity: 'error',
  title: 'An item was started, never done, and never reported as failed',
  cause:
    'Its worker died or hung, and nothing gave the item to another in time: there is no lease or heartbeat, or it outlasts the deadline.',
  fix: 'Hold each item under a lease that the worker must renew, and put it back when that lapses. Set deadline past the lease and the sweep for it.',
  detail:
    'Found when the last line of an item is `start` at the deadline. At their defaults, queues take from half a minute to four ' +
    'hours to notice a dead worker, so shorten that for the drill or allow for it. A crash between an effect and its `done` line looks the same.',
  countedIn: ['stuck'],
  detect(evidence) {
    const stuck = withOutcome(evidence, 'stuck');
    const disruption = disruptionOf(stuck[0], evidence);
    const since = disruption
      ? ` The first was under way when ${disruption.what}, ${formatDuration(evidence.history.endMs - disruption.atMs)} before the end.`
      : '';
    return stuck[0] && `${itemsWere(stuck)} started and never done.${since}`;
  },
};
