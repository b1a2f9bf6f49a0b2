import type { Evidence, Rule } from '../../judge/findings/rule.js';
import { grouped, listed } from '../../judge/wording.js';
import { type Account, timesOf } from '../books.js';
import { type Disruption, firstBetween } from '../disruptions.js';

const MOST_NAMED = 5;

export interface ItemEvidence extends Evidence {
  readonly accounts: readonly Account[];
  readonly disruptions: readonly Disruption[];
}

export type ItemRule = Rule<ItemEvidence>;

export function withOutcome({ accounts }: ItemEvidence, wanted: Account['outcome']): Account[] {
  return accounts.filter(({ outcome }) => outcome === wanted);
}

/** "Item 7 was", or "Items 1, 2, 3, 4, 5 and 12 more were". */
export function itemsWere(accounts: readonly Account[]): string {
  const ids = accounts.slice(0, MOST_NAMED).map(({ id }) => id);
  const more = accounts.length > MOST_NAMED ? [`${grouped(accounts.length - MOST_NAMED)} more`] : [];
  return accounts.length === 1 ? `Item ${ids[0]} was` : `Items ${listed([...ids, ...more])} were`;
}

/** The first thing that was done to a worker after this item was first started. */
export function disruptionOf(account: Account | undefined, { disruptions }: ItemEvidence): Disruption | undefined {
  return account && firstBetween(disruptions, timesOf(account, 'start')[0] ?? Infinity);
}

/** Two attempts were under way at once, and both finished: a `done` follows a `done`, with two starts before them. */
export function overlapped({ lines }: Account): boolean {
  let underWay = 0;
  let wasShared = false;
  return lines.some(({ verb }, index) => {
    underWay += verb === 'start' ? 1 : -1;
    wasShared ||= underWay > 1;
    return wasShared && verb === 'done' && lines[index - 1]?.verb === 'done';
  });
}
