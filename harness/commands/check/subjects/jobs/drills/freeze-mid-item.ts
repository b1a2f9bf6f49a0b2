import { frozenSpans } from '../../../../../core/history/generation.js';
import type { History } from '../../../../../core/history/history.js';
import { ms } from '../../../../../core/primitives/amounts.js';
import { formatDuration } from '../../../../../core/primitives/format.js';
import { attemptsIn } from '../../../../../kinds/jobs/attempts.js';
import { formatMs } from '../../../drill-settings.js';
import { foundNothingUnderWay } from '../../../run-outcome.js';
import type { JobsDrill } from '../build-drill.js';
import { itemFacts } from './shared/facts.js';
import { midItem, SLOWER_ITEMS } from './shared/parts.js';

export const freezeMidItem: JobsDrill = {
  name: 'freeze-mid-item',
  group: 'crash',
  description: 'One of two workers is frozen in the middle of an item, and thawed once the other has taken that over.',
  races: true,
  unfitFor: ({ base: { settings } }) =>
    (settings.worker.ready.http ?? settings.worker.port) === undefined
      ? undefined
      : 'two workers cannot share one port; use ready.log in place of ready.http and worker.port',
  spec(timings, { base }) {
    const { redeliveryMs, slowestMs, itemsForTwo, replica } = timings;
    // A queue may look for lapsed leases only now and then, and the other worker must have room for the item.
    const leaseMs = redeliveryMs === undefined ? ms(base.settings.deadline) : 2 * redeliveryMs + 2000;
    const limitMs = leaseMs + 2 * slowestMs;
    const freeze = {
      do: 'freeze',
      replica,
      target: 'tree',
      atOnce: true,
      for: formatMs(limitMs),
      untilTakenOver: true,
    };
    return { worker: { replicas: 2 }, faults: [midItem(timings, freeze, itemsForTwo)], delaysMs: limitMs };
  },
  skipOnceRun: ({ run }, { base }) =>
    base.settings.worker.replicas === 1 && onlyOneStarts(run.history)
      ? 'a second worker does not start beside the first, so none could take an item over'
      : undefined,
  // Which of the two gets an item is the queue's choice.
  followUps: [2, 1, 2].map((replica) => ({
    when: ({ run }) => foundNothingUnderWay(run),
    change: { replica, atOnce: true },
  })),
  notTried: (history) => [
    attemptsIn(history).every(({ takenOverMs }) => takenOverMs === undefined) &&
      `a freeze that outlasts the lease (the queue left the items with the frozen worker for ${frozenFor(history)})`,
  ],
  advice: `${SLOWER_ITEMS}, and enqueue more of them than one worker takes at once`,
  facts: (run) => [...itemFacts(run), `frozen for ${frozenFor(run.history)}`],
};

/** A single consumer holds a lock, and a second copy waits for that or exits. */
const onlyOneStarts = ({ generations }: History): boolean =>
  new Set(generations.flatMap(({ replica, readyMs }) => (readyMs === undefined ? [] : [replica]))).size === 1;

function frozenFor({ generations, endMs }: History): string {
  const [{ fromMs = 0, toMs = 0 } = {}] = generations.flatMap(frozenSpans);
  return formatDuration(Math.min(toMs, endMs) - fromMs);
}
