import type { WorkItem, WorkItemDetail } from '../../kinds/work-items.js';

/** Losses that one total of the page stands for. */
export interface DrawnGroup
  extends Pick<WorkItem, 'outcome'>,
    Partial<Pick<WorkItemDetail, 'how' | 'stage' | 'why' | 'route'>> {
  readonly count: number;
}

/** About `most` of the losses. Each group gets an equal share, spread evenly over it, and a small group is kept whole. */
export function sampleLosses<Item>(
  losses: Iterable<Item>,
  groupOf: (item: Item) => Omit<DrawnGroup, 'count'>,
  most: number,
): { readonly sample: Item[]; readonly groups: DrawnGroup[] } {
  const tallies = new Map<
    string,
    { readonly group: Omit<DrawnGroup, 'count'>; count: number; share: number; passed: number }
  >();
  const ofEach = Array.from(losses, (item) => {
    const group = groupOf(item);
    const key = `${group.outcome} ${group.how} ${group.stage} ${group.why} ${group.route}`;
    const tally = tallies.get(key) ?? { group, count: 0, share: 0, passed: 0 };
    tallies.set(key, tally);
    tally.count++;
    return tally;
  });
  let left = most;
  for (const [index, tally] of [...tallies.values()].sort((a, b) => a.count - b.count).entries()) {
    tally.share = Math.min(tally.count, Math.ceil(left / (tallies.size - index)));
    left -= tally.share;
  }
  const sample: Item[] = [];
  let index = 0;
  for (const item of losses) {
    const tally = ofEach[index++];
    if (tally && (tally.passed++ * tally.share) % tally.count < tally.share) sample.push(item);
  }
  return { sample, groups: [...tallies.values()].map(({ group, count }) => ({ ...group, count })) };
}
