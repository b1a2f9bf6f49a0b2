/** A run at a step mostly waits: for a stall to end, or for late writes. So several are made at once. */

import { availableParallelism, freemem } from 'node:os';
import pLimit from 'p-limit';
import type { HistoryEvent, Sink } from '../../../core/history/events.js';
import type { History } from '../../../core/history/history.js';
import { highest } from '../../../core/primitives/statistics.js';

const RUNS_PER_CORE = 5;
const MOST_RUNS = 24;
/** Beside its worker, a run has a keeper and its services. */
const OTHER_MIB = 200;
const SHARE_OF_FREE_MEMORY = 0.5;

/** How many runs like this one can be made at once. One, if they would share a port or a file. */
export function runsAtOnce(history: History, hasFixedPort: boolean): number {
  const sharesPort = hasFixedPort || history.all('surveyed').some(({ otherPorts }) => otherPorts.length > 0);
  if (
    sharesPort ||
    history.all('disk-traced').some(({ elsewhere }) => elsewhere.some((path) => !path.startsWith('{dir}')))
  )
    return 1;
  const runMiB = (highest(history.all('measured').map(({ rssMiB }) => rssMiB)) ?? 0) + OTHER_MIB;
  const fitting = Math.floor((SHARE_OF_FREE_MEMORY * freemem()) / 2 ** 20 / runMiB);
  return Math.max(1, Math.min(RUNS_PER_CORE * availableParallelism(), MOST_RUNS, fitting));
}

/** Starting is what takes the processor, so no more runs are before their fault than there are cores. */
export async function sideBySide<Item>(
  items: readonly Item[],
  most: number,
  run: (item: Item, onEvent: Sink) => Promise<void>,
): Promise<void> {
  const [alive, starting] = [pLimit(most), pLimit(availableParallelism())];
  const hasStarted = ({ type }: HistoryEvent): boolean => type === 'fault-fired' || type === 'audit-began';
  const outcomes = await Promise.allSettled(
    items.map((item) =>
      alive(async () => {
        const release = await new Promise<() => void>((granted) => starting(() => new Promise<void>(granted)));
        await run(item, (event) => hasStarted(event) && release()).finally(release);
      }),
    ),
  );
  // Thrown only now, so that every run has cleaned up.
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}
