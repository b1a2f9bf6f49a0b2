/** For the rows of the drills. */

import { formatDuration, formatNumber } from '../../../../../../core/primitives/format.js';
import { stopsIn } from '../../../../../../kinds/jobs/stops.js';
import type { Run } from '../../../../../run/attempt.js';

const counted = (counts: readonly (readonly [unknown, string])[]): string[] =>
  counts.flatMap(([count, words]) => (count ? `${formatNumber(Number(count))} ${words}` : []));

/** What became of the items. */
export function itemFacts({ result: { metrics } }: Run): string[] {
  const { completed, duplicated, stuck, lost, failed, cancelled, redone, recoveryMs } = metrics;
  return counted([
    [completed, 'done once'],
    [duplicated, 'done more than once'],
    [stuck, 'never finished'],
    [lost, 'never started'],
    [failed, 'given up'],
    [cancelled, 'cancelled'],
    [redone, `started again${recoveryMs ? ` within ${formatDuration(Number(recoveryMs))}` : ''}`],
  ]);
}

/** The same, and the items that ended between the stop signal and the exit. */
export function drainFacts(run: Run): string[] {
  const ends = stopsIn(run.history).flatMap(({ during, exit }) =>
    during.flatMap(({ end }) => (end && end.atMs <= exit.atMs ? end.verb : [])),
  );
  const ended = (verb: string): number => ends.filter((each) => each === verb).length;
  return [
    ...itemFacts(run),
    ...counted([
      [ended('done'), 'finished in the drain'],
      [ended('failed'), 'failed in the drain'],
    ]),
  ];
}
