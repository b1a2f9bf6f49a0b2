/** Binary search in lists of events that are in order of time. */
import { bisector } from 'd3-array';

interface Timed {
  readonly atMs: number;
}

const byTime = bisector(({ atMs }: Timed) => atMs);

export const indexFrom = (events: readonly Timed[], atMs: number): number => byTime.left(events, atMs);

export const indexAfter = (events: readonly Timed[], atMs: number): number => byTime.right(events, atMs);

/** The events from `fromMs` to `toMs`, both included. */
export function between<Event extends Timed>(events: readonly Event[], fromMs: number, toMs: number): Event[] {
  return events.slice(indexFrom(events, fromMs), indexAfter(events, toMs));
}

export function firstFrom<Event extends Timed>(events: readonly Event[], atMs: number): Event | undefined {
  return events[indexFrom(events, atMs)];
}

export function lastUntil<Event extends Timed>(events: readonly Event[], atMs: number): Event | undefined {
  return events[indexAfter(events, atMs) - 1];
}
