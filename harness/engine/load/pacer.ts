import { roundMs } from '../../core/history/events.js';
import type { Clock } from '../../core/world/clock.js';
import type { Phase } from './plan.js';

/** A late pacer sends in batches and reads responses in between, so that connections are reused. */
const MAX_SENDS_PER_TURN = 32;

type Schedule = Pick<Phase, 'requests' | 'intervalMs'>;

/** A schedule lasts until one interval after its last send. */
export const lengthMs = ({ requests, intervalMs }: Schedule): number => requests * intervalMs;

/**
 * Calls `send` at each planned time, then `done` at the end of the schedule. Times are computed from the start, so
 * neither a slow server nor a late timer delays a later send. With `goesOn`, the schedule lasts for as long as that holds too.
 */
export function pace(
  clock: Clock,
  schedule: Schedule,
  startMs: number,
  send: (plannedMs: number, ordinal: number) => void,
  done: (endMs: number) => void,
  goesOn?: (plannedMs: number, sent: number) => boolean,
): void {
  const plannedMs = (index: number): number => roundMs(startMs + index * schedule.intervalMs);
  let next = 0;

  const hasNext = (): boolean => next < schedule.requests || Boolean(goesOn?.(plannedMs(next), next));

  const sendWhatIsDue = (): void => {
    const last = next + MAX_SENDS_PER_TURN;
    while (next < last && hasNext() && plannedMs(next) <= clock.nowMs()) send(plannedMs(next), ++next);
    const dueMs = plannedMs(next);
    clock.atEndOfInstant(dueMs, hasNext() ? sendWhatIsDue : () => done(dueMs));
  };
  clock.atEndOfInstant(startMs, sendWhatIsDue);
}
