import type { EventOf } from '../../core/history/events.js';
import type { History } from '../../core/history/history.js';
import { memoise } from '../../core/primitives/memoise.js';

/** One `start` of an item, and what became of that. */
export interface ItemAttempt {
  readonly id: string;
  readonly startMs: number;
  /** The item's next line, unless that is another `start`. */
  readonly end?: EventOf<'effect'>;
  /** When the item was started again, with this attempt still open. */
  readonly takenOverMs?: number;
}

/** In the order of their starts. A worker that finds an item already done logs no end, so that start is no attempt. */
export const attemptsIn = memoise((history: History): readonly ItemAttempt[] => {
  const attempts: ItemAttempt[] = [];
  const open = new Map<string, ItemAttempt>();
  const done = new Set<string>();
  for (const line of history.all('effect')) {
    const { verb, key: id, atMs } = line;
    if (verb === 'queued' || done.has(id)) continue;
    Object.assign(open.get(id) ?? {}, verb === 'start' ? { takenOverMs: atMs } : { end: line });
    open.delete(id);
    if (verb === 'done') done.add(id);
    if (verb !== 'start') continue;
    const attempt = { id, startMs: atMs };
    open.set(id, attempt);
    attempts.push(attempt);
  }
  return attempts;
});

export const attemptsOpenAt = (history: History, atMs: number): ItemAttempt[] =>
  attemptsIn(history).filter(
    ({ startMs, end, takenOverMs }) => startMs <= atMs && (end?.atMs ?? takenOverMs ?? Infinity) > atMs,
  );
