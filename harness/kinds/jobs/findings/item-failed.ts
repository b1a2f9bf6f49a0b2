import { pluralise } from '../../../core/primitives/format.js';
import { timesOf } from '../item-tracker.js';
import { stopsIn } from '../stops.js';
import { type ItemRule, itemsWere, withOutcome } from './shared/evidence.js';

export const itemFailed: ItemRule = {
  severity: 'warning',
  title: 'An item was given up on, visibly',
  cause:
    "The work failed on every attempt, or the item's workers died more often than the queue's limit on redeliveries allows.",
  fix: 'Alert on failed items, and check that limit: it is often apart from the limit on attempts, and lower.',
  detail:
    "Found when an item's last line is `failed`, or the system's own view lists it as failed. In BullMQ, maxStalledCount is 1 " +
    'by default, so two crashes fail a job whatever its `attempts`.',
  adviceFor(evidence) {
    const failed = withOutcome(evidence, 'failed').map(({ id }) => id);
    const inDrain = stopsIn(evidence.history).flatMap(({ during }) =>
      during.filter(({ end }) => end?.verb === 'failed'),
    );
    return inDrain.some(({ id }) => failed.includes(id))
      ? {
          cause:
            'The item failed while its worker was stopping. Either it had no attempt left, or the stop lost its retry.',
          fix: 'If failed items are to be tried again, keep the retry in the queue and not in a timer, and close the connection only after the drain.',
        }
      : undefined;
  },
  detect(evidence) {
    const failed = withOutcome(evidence, 'failed');
    return (
      failed[0] &&
      `${itemsWere(failed)} reported as failed${failed.length > 1 ? ', the first' : ''} after ${pluralise(timesOf(failed[0], 'start').length, 'start')}.`
    );
  },
};
