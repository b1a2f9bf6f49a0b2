import type { TimedFault } from '../schedule.js';
import type { Trial } from '../trial.js';
import { nearestToLoss } from './nearest-fault.js';
import type { Shrinking } from './shrinking.js';
import { atFirstLogLines, inPlaceOfFreezes, nudged, withLastRetied, withoutLastWait } from './timings.js';

/** With this few faults left, a removal gets a second run, since a real failure need not repeat. */
const FEW_FAULTS = 3;

/** First tries the faults nearest to the loss by themselves. Then removes halves, quarters and so on, down to single faults. */
export async function fewestFaults(shrinking: Shrinking): Promise<void> {
  await shrinking.takeFirst(nearLoss(shrinking.best));
  const count = (): number => shrinking.best.schedule.faults.length;
  for (let size = Math.ceil(count() / 2); size >= 1; size = size > 1 ? Math.ceil(size / 2) : 0) {
    for (let from = 0; from < count() && count() > size; ) {
      const { faults } = shrinking.best.schedule;
      const rest = faults.toSpliced(from, size);
      const isFew = faults.length <= FEW_FAULTS;
      const removed =
        (await shrinking.takeFirst([rest, atFirstLogLines(rest, shrinking.best)])) ||
        (isFew && (await shrinking.take({ faults: rest })));
      if (!removed) from += size;
    }
  }
  // A frozen process does nothing, so a freeze may only have kept the window open for the next fault.
  while (await shrinking.takeFirst(inPlaceOfFreezes(shrinking.best.schedule.faults)));
}

/** The fault nearest to the loss, then that fault with each neighbour. */
function nearLoss(trial: Trial): TimedFault[][] {
  const { faults } = trial.schedule;
  const nearest = nearestToLoss(trial);
  if (nearest === undefined || faults.length === 1) return [];
  // A later fault on a log line may be aimed at the recovery from the nearest one.
  const inRecovery = faults
    .slice(nearest + 1)
    .filter(({ cue }) => cue.on === 'log')
    .slice(0, 1);
  const groups = [
    faults.slice(nearest, nearest + 1),
    [...faults.slice(nearest, nearest + 1), ...inRecovery],
    faults.slice(nearest, nearest + 2),
    faults.slice(Math.max(0, nearest - 1), nearest + 1),
  ];
  const [alone = [], ...pairs] = groups
    .filter(({ length }) => length < faults.length)
    .map((group) => {
      const retied = withLastRetied(group, trial, 0);
      return [...withoutLastWait(retied), group, retied].map((each) => atFirstLogLines(each, trial));
    });
  // A deploy at the edge of its window fails only now and then, and would otherwise keep a needless neighbour.
  const moved = faults[nearest]?.action.do === 'deploy' ? nudged(groups[0] ?? [], 0, [1, -1, 2, -2]) : [];
  return [...alone, ...moved, ...pairs.flat()];
}
