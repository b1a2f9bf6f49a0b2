/** Chooses when to interrupt the command. */

import { groups, range, sort } from 'd3-array';
import { formatDuration } from '../../core/primitives/format.js';

/** Just before the `nth` step with this label, or so long after the start. */
export type Moment = { readonly label: string; readonly nth: number } | { readonly afterMs: number };

/** A loop has the same steps over and over. It is tried in its middle, at its start and at its end. */
const PLACES_IN_A_LOOP = [0.5, 0, 1];

const spread = <Item>(items: readonly Item[], most: number): readonly Item[] =>
  items.length <= most
    ? items
    : range(most).map((index) => items[Math.floor(((index + 0.5) * items.length) / most)] as Item);

/** `labels` are the steps of a clean run. Every pair of steps that follow each other is tried before any is tried twice. */
export function momentsAtSteps(labels: readonly string[], most: number): Moment[] {
  // Before the first step, nothing has happened.
  const indexes = range(labels.length > 1 ? 1 : 0, labels.length);
  const alike = groups(indexes, (index) => `${labels[index - 1]}\n${labels[index]}`).map(([, same]) => same);
  const chosen = new Set<number>();
  for (const place of PLACES_IN_A_LOOP) {
    const next = alike.map((same) => same[Math.round(place * (same.length - 1))] as number);
    for (const index of spread(
      next.filter((each) => !chosen.has(each)),
      most - chosen.size,
    ))
      chosen.add(index);
  }
  return sort(chosen).map((index) => {
    const label = labels[index] as string;
    return { label, nth: labels.slice(0, index + 1).filter((each) => each === label).length };
  });
}

export const momentsInTime = (lengthMs: number, count: number): Moment[] =>
  range(1, count + 1).map((index) => ({ afterMs: (index * lengthMs) / (count + 1) }));

/** The first copy of an overlap is followed at once, and then later and later. */
export const momentsOfOverlap = (lengthMs: number, count: number): Moment[] =>
  range(count).map((index) => ({ afterMs: (index * lengthMs) / count }));

/** `isExact`: the command got no further than the step. */
export function describeMoment(moment: Moment, isExact: boolean): string {
  if ('afterMs' in moment)
    return moment.afterMs === 0 ? 'at the same moment' : `after ${formatDuration(moment.afterMs)}`;
  return `${isExact ? 'before' : 'just after'} \`${moment.label}\`${moment.nth > 1 ? ` number ${moment.nth}` : ''}`;
}
