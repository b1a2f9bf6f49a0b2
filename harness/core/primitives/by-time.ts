/** Binary search in lists of events that are in order of time. */
import { bisector } from 'd3-array';

interface Timed {
  readonly atMs: number;
}

export const byTime = bisector(({ atMs }: Timed) => atMs);

/** The events from `fromMs` to `toMs`, both included. */
export function between<Event extends Timed>(events: readonly Event[], fromMs: number, toMs: number): Event[] {
  return events.slice(byTime.left(events, fromMs), byTime.right(events, toMs));
}

export function firstFrom<Event extends Timed>(events: readonly Event[], atMs: number): Event | undefined {
  return events[byTime.left(events, atMs)];
}

export function lastUntil<Event extends Timed>(events: readonly Event[], atMs: number): Event | undefined {
  return events[byTime.right(events, atMs) - 1];
}
