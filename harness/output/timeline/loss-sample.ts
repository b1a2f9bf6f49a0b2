import type { LazyList } from '../../core/primitives/lazy-list.js';
import type { WorkItem, WorkItemDetail } from '../../kinds/work-items.js';

/** Losses that one total of the page stands for. */
export interface DrawnGroup
  extends Pick<WorkItem, 'outcome'>,
    Partial<Pick<WorkItemDetail, 'how' | 'stage' | 'why' | 'route'>> {
  readonly count: number;
}

interface Tally {
  readonly group: Omit<DrawnGroup, 'count'>;
  readonly index: number;
  count: number;
  share: number;
  passed: number;
}

/** About `most` of the losses. Each group gets an equal share, spread evenly over it, and a small group is kept whole. */
export function sampleLosses<Item>(
  losses: LazyList<Item>,
  groupOf: (item: Item) => Tally['group'],
  most: number,
): { readonly sample: Item[]; readonly groups: DrawnGroup[] } {
  const byKey = new Map<string, Tally>();
  const tallyIndexes = new Uint32Array(losses.length).map((_, position) => {
    const group = groupOf(losses.at(position));
    const key = `${group.outcome} ${group.how} ${group.stage} ${group.why} ${group.route}`;
    const tally = byKey.get(key) ?? { group, index: byKey.size, count: 0, share: 0, passed: 0 };
    byKey.set(key, tally);
    tally.count++;
    return tally.index;
  });
  const tallies = [...byKey.values()];
  let left = most;
  for (const [index, tally] of tallies.toSorted((a, b) => a.count - b.count).entries()) {
    tally.share = Math.min(tally.count, Math.ceil(left / (tallies.length - index)));
    left -= tally.share;
  }
  const sample = losses.where((position) => {
    const tally = tallies[tallyIndexes[position] as number] as Tally;
    return (tally.passed++ * tally.share) % tally.count < tally.share;
  });
  return { sample: [...sample], groups: tallies.map(({ group, count }) => ({ ...group, count })) };
}
