import { minIndex } from 'd3-array';
import { highest } from '../../primitives/statistics.js';
import type { TimedFault } from '../schedule.js';
import type { Trial } from '../trial.js';
import type { Shrinking } from './shrinking.js';
import { atFirstLogLines, withLastRetied } from './timings.js';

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
      const isFew = faults.length <= FEW_FAULTS && !shrinking.isExact;
      const removed =
        (await shrinking.takeFirst([rest, atFirstLogLines(rest, shrinking.best)])) ||
        (isFew && (await shrinking.take({ faults: rest })));
      if (!removed) from += size;
    }
  }
}

/** The fault nearest to the loss, then that fault with each neighbour. */
function nearLoss(trial: Trial): TimedFault[][] {
  const { faults } = trial.schedule;
  const lossMs = momentOfLoss(trial);
  if (lossMs === undefined || faults.length === 1) return [];
  const nearest = minIndex(faults, ({ firedMs }) => Math.abs(firedMs - lossMs));
  const groups = [
    faults.slice(nearest, nearest + 1),
    faults.slice(nearest, nearest + 2),
    faults.slice(Math.max(0, nearest - 1), nearest + 1),
  ];
  return groups
    .filter(({ length }) => length < faults.length)
    .flatMap((group) => [atFirstLogLines(group, trial), atFirstLogLines(withLastRetied(group, trial, 0), trial)]);
}

/** When the last lost write was answered, or else when the first work item went wrong. */
function momentOfLoss({ run: { experiment, history }, missed }: Trial): number | undefined {
  const { definition, plan } = experiment;
  const { all, detailOf, lostWritesMs } = definition.workItems(plan, history);
  if (missed.some(({ metric }) => metric === 'writesLost')) return highest(lostWritesMs ?? []) ?? undefined;
  const wrong = all.find(({ outcome }) => missed.some(({ metric }) => metric === outcome));
  return wrong && (detailOf(wrong).startsMs?.[0] ?? wrong.endedMs);
}
