/** Finds the exchange with a service in which a worker gets an item, for any queue. */

import { greatest, group, max } from 'd3-array';
import type { History } from '../../../../core/history/history.js';
import { isOpening, isUpkeep } from '../../../../core/world/steps.js';

export interface Fetch {
  /** The step, such as "redis: BLPOP work". */
  readonly label: string;
  /** A reply of this many bytes holds an item. One to a poll of an empty queue is shorter. */
  readonly minReply: number;
}

/** Ids and times make one item's reply a little shorter than another's. */
const SHARE_OF_FIRST = 0.9;

/**
 * The longest reply before the first item starts is taken to hold that item. A worker fetches again afterwards, which
 * tells a fetch from the queries of its start.
 */
export function fetchIn(history: History): Fetch | undefined {
  const startMs = history.all('effect').find(({ verb }) => verb === 'start')?.atMs ?? -Infinity;
  const beganMs = history.all('phase-began')[0]?.atMs ?? 0;
  const wasQueuedFirst = (history.all('enqueued')[0]?.atMs ?? Infinity) <= beganMs;
  const replies = new Map(history.all('step-replied').map((reply) => [reply.id, reply]));
  const steps = history.all('step').filter((step) => !isUpkeep(step) && !isOpening(step));

  const fetches = [...group(steps, ({ label }) => label)].flatMap(([label, alike]) => {
    const early = alike.flatMap(({ id }) => replies.get(id) ?? []).filter(({ atMs }) => atMs <= startMs);
    const emptyBytes = max(early.slice(0, -1), (reply) => (reply.atMs < beganMs ? reply.bytes : 0)) ?? 0;
    const { atMs = -Infinity, bytes = 0 } = early.findLast((reply) => (reply.bytes ?? 0) > emptyBytes) ?? {};
    const minReply = Math.floor(Math.max(SHARE_OF_FIRST * bytes, emptyBytes + 1));
    const isFetch = (wasQueuedFirst || atMs >= beganMs) && bytes > 0 && alike.length > early.length;
    return isFetch ? { label, minReply } : [];
  });
  return greatest(fetches, ({ minReply }) => minReply);
}
