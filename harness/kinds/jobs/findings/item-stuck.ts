import { sentences } from '../../../core/primitives/format.js';
import { stopsIn } from '../stops.js';
import {
  describeWaiting,
  disruptionOf,
  type ItemRule,
  itemsWere,
  leaseLooksAlike,
  withOutcome,
} from './shared/evidence.js';

export const itemStuck: ItemRule = {
  severity: 'error',
  title: 'An item was started, and was neither done nor reported as failed by the deadline',
  cause:
    "The item's worker was interrupted, and no other took the item over: there is no lease, or the lease outlasts the deadline.",
  fix: 'Hold each item under a lease that the worker must renew, and put it back when that lapses. Set deadline past the lease and the sweep for it.',
  detail:
    'Found when the last line of an item is `start` at the deadline. At their defaults, queues take from half a minute to four ' +
    'hours to notice a dead worker, so shorten that for the drill or allow for it. A crash between an effect and its `done` line looks the same.',
  countedIn: ['stuck'],
  adviceFor(evidence) {
    const stuck = withOutcome(evidence, 'stuck');
    const cut = stopsIn(evidence.history).flatMap((stop) => (stop.kill ? [] : stop.cut.map(({ id }) => id)));
    if (stuck.some(({ id }) => cut.includes(id)))
      return {
        cause:
          'The worker exited on the stop signal without finishing the item, and no other took it over: there is no lease, or the lease outlasts the deadline.',
        fix: `On the signal, stop fetching, and wait for the items in progress. ${itemStuck.fix}`,
      };
    return stuck.some((result) => disruptionOf(result, evidence))
      ? undefined
      : {
          cause:
            'No worker was disturbed after the item began. Either the work hangs, or needs longer than the deadline, or ends with no `done` or `failed` line.',
          fix: 'Put a time limit on the work, report every end of it, and set deadline past the slowest item.',
        };
  },
  detect(evidence) {
    const stuck = withOutcome(evidence, 'stuck');
    if (stuck.length === 0) return undefined;
    const disruption = disruptionOf(stuck[0], evidence);
    return sentences(
      `${itemsWere(stuck)} started, and not done by the deadline.`,
      disruption &&
        `${stuck.length > 1 ? 'The first' : 'It'} was under way when ${disruption.what}. ${leaseLooksAlike(evidence, disruption)}`,
      describeWaiting(evidence),
    );
  },
};
