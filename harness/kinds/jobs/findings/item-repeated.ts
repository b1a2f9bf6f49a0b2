import { capitalised, formatDuration } from '../../../core/primitives/format.js';
import { lastOutage } from '../../../engine/services/outages.js';
import { firstBetween } from '../disruptions.js';
import { timesOf } from '../item-tracker.js';
import { type ItemRule, itemsWere, overlapped, withOutcome } from './shared/evidence.js';

export const itemRepeated: ItemRule = {
  severity: 'error',
  title: 'An item was done, and then done again',
  cause:
    'The queue never got the acknowledgement, or lost it, and delivered the item again; or the item was enqueued twice.',
  fix: "Make the effect idempotent by the item's id, or commit it in one transaction with the acknowledgement.",
  detail:
    'Found when an item has a second `done`, from an attempt that began after the first had ended. No queue can close that ' +
    'gap for an effect outside it, and the queue will count the item as completed once.',
  timingIndependent: true,
  countedIn: ['duplicated'],
  detect(evidence) {
    const repeated = withOutcome(evidence, 'duplicated').filter((result) => !overlapped(result));
    const [firstMs = Infinity, secondMs] = repeated[0] ? timesOf(repeated[0], 'done') : [];
    const disruption = firstBetween(evidence.disruptions, firstMs, secondMs);
    const outage = lastOutage(evidence.history, firstMs, firstMs);
    const gap = outage
      ? ` The first \`done\` came while ${outage.service} was away.`
      : disruption
        ? ` ${capitalised(disruption.what)} ${formatDuration(Math.max(0, disruption.atMs - firstMs))} after the first \`done\`.`
        : '';
    return repeated[0] && `${itemsWere(repeated)} done more than once.${gap}`;
  },
};
