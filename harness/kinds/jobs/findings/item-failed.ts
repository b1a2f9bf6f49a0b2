import { pluralise } from '../../../core/primitives/format.js';
import { timesOf } from '../item-tracker.js';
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
  detect(evidence) {
    const failed = withOutcome(evidence, 'failed');
    return (
      failed[0] &&
      `${itemsWere(failed)} reported as failed${failed.length > 1 ? ', the first' : ''} after ${pluralise(timesOf(failed[0], 'start').length, 'start')}.`
    );
  },
};
