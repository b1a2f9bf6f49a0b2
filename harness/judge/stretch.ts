/** When a run is repeated with its durations stretched, and by how much. */

import { RUN_LIMITS } from '../core/config/limits.js';
import { type Attempt, decideAlone, wasDisturbed } from './attempt.js';
import { stretchFor } from './disturbance.js';

const STRETCH = { least: 2, most: 16 } as const;
/** Below this slowdown the disturbance may have passed, so an ordinary attempt, which gates times too, comes first. */
const BRIEF_SLOWDOWN = 2.5;
/** Leaves room for a stretched run to take longer than the attempt that it was sized from. */
const PLANNED_SHARE = 2 / 3;

/** The stretch of the attempt that follows these, if it should have one. */
export function nextStretch(attempts: readonly Attempt[], isLast: boolean): number | undefined {
  const last = attempts.at(-1);
  if (!last || !attempts.some(({ allowsStretch }) => allowsStretch) || !(last.stretch || wasDisturbed(last)))
    return undefined;
  const wasBrief = (last.disturbance.slowdown ?? 1) < BRIEF_SLOWDOWN;
  // Only an ordinary attempt can confirm a time that the waiting does not explain.
  if (!isLast && !last.stretch && (wasBrief || decideAlone(last).doubt === 'unconfirmed')) return undefined;

  const needed = Math.max(STRETCH.least, ...attempts.map(({ disturbance }) => stretchFor(disturbance)));
  const affordable = Math.floor((PLANNED_SHARE * RUN_LIMITS.stretchedMs) / last.durationMs);
  const stretch = Math.min(needed, STRETCH.most, affordable);
  return stretch >= STRETCH.least ? stretch : undefined;
}
