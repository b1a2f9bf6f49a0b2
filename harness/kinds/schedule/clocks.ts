/** A site's local clock over the simulated year. Nothing here depends on the machine's own time zone. */

import { sum } from '../../core/primitives/statistics.js';

const MINUTE_MS = 60_000;
export const DAY_MS = 86_400_000;

/** From `atMs` on, the clock is `offsetMs` ahead of UTC. */
export interface OffsetChange {
  readonly atMs: number;
  readonly offsetMs: number;
}

/** In order of time. The first holds from the start. */
export type LocalClock = readonly OffsetChange[];

export function offsetAt(clock: LocalClock, atMs: number): number {
  return (clock.findLast((change) => change.atMs <= atMs) ?? clock[0])?.offsetMs ?? 0;
}

/** Shorter than any zone's winter, and longer than the Ramadans of one year, for which Morocco puts its clock back. */
const SHORTEST_STANDARD_MS = 80 * DAY_MS;

/** A zone's smallest offset that holds for a season, which is the winter offset in both hemispheres. */
export function standardOffsetOf(clock: LocalClock, lengthMs: number): number {
  const heldMs = (offsetMs: number): number =>
    sum(clock, (change, index) =>
      change.offsetMs === offsetMs ? (clock[index + 1]?.atMs ?? lengthMs) - change.atMs : 0,
    );
  return Math.min(...clock.map(({ offsetMs }) => offsetMs).filter((each) => heldMs(each) >= SHORTEST_STANDARD_MS));
}

/** The instants at which the clock shows this wall time: none if it is skipped, and two if the clock is put back. */
export function instantsOf(clock: LocalClock, wallMs: number): number[] {
  const candidatesMs = [...new Set(clock.map(({ offsetMs }) => wallMs - offsetMs))];
  return candidatesMs.filter((atMs) => atMs + offsetAt(clock, atMs) === wallMs).sort((a, b) => a - b);
}

/** The instant at which the clock skips this wall time. */
export function jumpOver(clock: LocalClock, wallMs: number): number {
  return clock.find(({ atMs, offsetMs }) => atMs + offsetMs > wallMs)?.atMs ?? wallMs;
}

/** Times count from `originMs`. No zone changes its clock twice in one day, so each change is found by halving a day. */
export function clockOfZone(timeZone: string, originMs: number, lengthMs: number): LocalClock {
  const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  const offsetMsAt = (atMs: number): number => readOffsetMs(/GMT(\S*)/.exec(format.format(originMs + atMs))?.[1] ?? '');
  const changes = [{ atMs: 0, offsetMs: offsetMsAt(0) }];
  for (let dayMs = DAY_MS; dayMs <= lengthMs; dayMs += DAY_MS) {
    const offsetMs = offsetMsAt(dayMs);
    if (offsetMs === changes.at(-1)?.offsetMs) continue;
    let [before, after] = [(dayMs - DAY_MS) / MINUTE_MS, dayMs / MINUTE_MS];
    while (after - before > 1) {
      const middle = (before + after) >> 1;
      if (offsetMsAt(middle * MINUTE_MS) === offsetMs) after = middle;
      else before = middle;
    }
    changes.push({ atMs: after * MINUTE_MS, offsetMs });
  }
  return changes;
}

/** From `+2`, `-03:30` or `02:00`. */
export function readOffsetMs(text: string): number {
  const [hours = 0, minutes = 0] = text.replace(/^[+-]/, '').split(':').map(Number);
  return (text.startsWith('-') ? -1 : 1) * (hours * 60 + minutes) * MINUTE_MS;
}

/** The origin is a midnight, so these hold for any time that counts from it. */
export const dayOf = (ms: number): number => Math.floor(ms / DAY_MS);
export const timeOfDay = (ms: number): string => new Date(ms).toISOString().slice(11, 16);
