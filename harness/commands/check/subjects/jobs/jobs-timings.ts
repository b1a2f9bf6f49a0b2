import type { History } from '../../../../core/history/history.js';
import { lowest } from '../../../../core/primitives/statistics.js';
import { attemptsIn } from '../../../../kinds/jobs/attempts.js';

/** What the control shows of one worker. */
export interface JobsTimings {
  /** How long the quickest item takes. */
  readonly itemMs: number;
  /** How many items are begun before the first is over. */
  readonly firstItems: number;
  /** From the start of enqueueing to the last line. Absent until it is measured. */
  readonly allItemsMs?: number;
}

export const ASSUMED_TIMINGS: JobsTimings = { itemMs: 300, firstItems: 1 };

export function timingsOf(history: History): JobsTimings {
  const attempts = attemptsIn(history);
  const ended = attempts.flatMap(({ startMs, end }) => (end ? { tookMs: end.atMs - startMs, atMs: end.atMs } : []));
  const firstEndMs = lowest(ended.map(({ atMs }) => atMs));
  if (firstEndMs === null) return ASSUMED_TIMINGS;
  return {
    itemMs: lowest(ended.map(({ tookMs }) => tookMs)) ?? 0,
    firstItems: Math.max(1, attempts.filter(({ startMs }) => startMs < firstEndMs).length),
    allItemsMs: (history.all('effect').at(-1)?.atMs ?? 0) - (history.all('phase-began')[0]?.atMs ?? 0),
  };
}
