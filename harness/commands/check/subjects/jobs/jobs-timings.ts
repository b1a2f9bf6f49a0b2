import type { History } from '../../../../core/history/history.js';
import { highest, lowest } from '../../../../core/primitives/statistics.js';
import { attemptsIn } from '../../../../kinds/jobs/attempts.js';
import type { ServiceTimings } from '../shared/services/service-work.js';
import { type Fetch, fetchIn } from './fetch.js';

/** What the drills have shown of the worker and its queue. */
export interface JobsTimings extends ServiceTimings {
  /** How long the first item takes, and the slowest. */
  readonly itemMs: number;
  readonly slowestMs: number;
  /** How many items must have begun for a second worker to have one too. */
  readonly itemsForTwo: number;
  /** From the start of enqueueing to the last line. Absent until it is measured. */
  readonly allItemsMs?: number;
  readonly fetch?: Fetch;
  /** From a kill until its items were started again. */
  readonly redeliveryMs?: number;
  /** Faults come as soon as an item begins, since one that waited has missed. */
  readonly atOnce?: true;
  /** Which of two workers is frozen. */
  readonly replica?: number;
}

export const ASSUMED_TIMINGS: JobsTimings = { startMs: 1000, itemMs: 300, slowestMs: 300, itemsForTwo: 1 };

export function timingsOf(history: History): JobsTimings {
  const attempts = attemptsIn(history);
  const ended = attempts.flatMap(({ startMs, end }) => (end ? { tookMs: end.atMs - startMs, atMs: end.atMs } : []));
  const firstEndMs = lowest(ended.map(({ atMs }) => atMs));
  if (firstEndMs === null) return ASSUMED_TIMINGS;
  const atOnce = attempts.filter(({ startMs }) => startMs < firstEndMs).length;
  const { spawnedMs = 0, readyMs = spawnedMs } = history.generations[0] ?? {};
  return {
    startMs: readyMs - spawnedMs,
    itemMs: ended[0]?.tookMs ?? 0,
    slowestMs: highest(ended.map(({ tookMs }) => tookMs)) ?? 0,
    itemsForTwo: Math.min(atOnce + 1, new Set(attempts.map(({ id }) => id)).size),
    allItemsMs: (history.all('effect').at(-1)?.atMs ?? 0) - (history.all('phase-began')[0]?.atMs ?? 0),
    fetch: fetchIn(history),
  };
}
