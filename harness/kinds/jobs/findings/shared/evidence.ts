import { firstFew, formatDuration, formatList, formatNumber } from '../../../../core/primitives/format.js';
import type { Rule } from '../../../../judge/rule.js';
import type { Evidence } from '../../../shared/process/evidence.js';
import { type Disruption, firstBetween } from '../../disruptions.js';
import { type ItemResult, timesOf } from '../../item-tracker.js';

const MOST_NAMED = 5;

export interface ItemEvidence extends Evidence {
  readonly results: readonly ItemResult[];
  readonly disruptions: readonly Disruption[];
}

export type ItemRule = Rule<ItemEvidence>;

export function withOutcome({ results }: ItemEvidence, wanted: ItemResult['outcome']): ItemResult[] {
  return results.filter(({ outcome }) => outcome === wanted);
}

/** "Item 7 was", or "Items 1, 2, 3, 4, 5 and 12 more were". */
export function itemsWere(results: readonly Pick<ItemResult, 'id'>[]): string {
  const ids = results.map(({ id }) => id);
  return ids.length === 1 ? `Item ${ids[0]} was` : `Items ${formatList(firstFew(ids, MOST_NAMED))} were`;
}

/** The first disruption after this item was first started. */
export function disruptionOf(result: ItemResult | undefined, { disruptions }: ItemEvidence): Disruption | undefined {
  return result && firstBetween(disruptions, timesOf(result, 'start')[0] ?? Infinity);
}

/** How long a lease would have to be to explain that items did not come back after this. */
export const leaseLooksAlike = ({ history }: ItemEvidence, { atMs }: Disruption): string =>
  `The run ended ${formatDuration(history.endMs - atMs)} later, so a longer lease than that looks the same as none.`;

/** How many items the queue still held at the end, if `inspect` says. */
export const waitingIn = ({ history }: ItemEvidence): number | undefined => history.all('inspected')[0]?.waiting;

export function describeWaiting(evidence: ItemEvidence): string | undefined {
  const waiting = waitingIn(evidence);
  return waiting === undefined
    ? undefined
    : `By the system's own view, ${waiting ? formatNumber(waiting) : 'none'} waited.`;
}

/** Two attempts were under way at once, and both finished: a `done` follows a `done`, with two starts before them. */
export function overlapped({ lines }: ItemResult): boolean {
  let underWay = 0;
  let wasShared = false;
  return lines.some(({ verb }, index) => {
    underWay += verb === 'start' ? 1 : -1;
    wasShared ||= underWay > 1;
    return wasShared && verb === 'done' && lines[index - 1]?.verb === 'done';
  });
}
