/** The pieces that drills are put together from, timed from the server's measured timings. */

import type { Section } from './check-target.js';
import type { ServerTimings } from './server-timings.js';

export const BURST = 6;
/** How long a request is held open when the route is too fast. */
const HOLD_MS = 300;
/** Seeing a request read, then surveying before the signal, takes about this long. */
const SIGNAL_DELAY_MS = 25;
/** Long enough for a request, read or still queued, not to pass for a last-moment arrival. */
const QUEUEING_MS = 60;

export const formatMs = (amount: number): string => `${Math.max(0, Math.round(amount))}ms`;

/** A stop while frozen completes the requests itself, so they are held for longer than that can take. */
const HOLD_BACK = { 'at-work': undefined, 'half-sent': formatMs(HOLD_MS), frozen: '5s' } as const;

/** The first phase of a drill waits until the server is warm. */
export const afterWarmUp = ({ warmMs }: Pick<ServerTimings, 'warmMs'>, phase: Section): Section => ({
  ...phase,
  after: warmMs > 0 ? formatMs(warmMs) : undefined,
});

/** A burst that will be under way when the signal comes. */
export const busyBurst = (timings: ServerTimings, more: Section = {}): Section =>
  afterWarmUp(timings, { burst: BURST, holdBack: HOLD_BACK[timings.aim], ...more });

/** A fault about a third of the way into that burst. */
export function faultMidBurst(
  { aim, workMs, burstMs, byEvents, awaitsSettling }: ServerTimings,
  action: Section,
): Section {
  if (aim !== 'at-work')
    return {
      ...action,
      whileFrozen: aim === 'frozen' || undefined,
      when: { inFlight: BURST },
      after: formatMs(HOLD_MS / 3),
      needsInFlight: true,
    };
  // A server that takes one request at a time has the rest queued behind the one that it has read.
  if (byEvents && !awaitsSettling && burstMs <= 3 * workMs)
    return { ...action, when: { read: burstMs < 1.5 * workMs ? BURST : 1 }, needsInFlight: true };
  const afterMs = Math.max(
    Math.min(workMs / 3, 1000) - SIGNAL_DELAY_MS,
    awaitsSettling || burstMs > 3 * workMs ? QUEUEING_MS : 0,
  );
  return { ...action, when: { read: 1 }, after: formatMs(afterMs), needsInFlight: true };
}

/** A rate that keeps about this many requests open at a time, given how long each takes. */
export function rateFor(concurrent: number, eachMs: number): string {
  return `${Math.min(200, Math.max(1, Math.floor((concurrent * 1000) / eachMs)))}/s`;
}

/** How long the client keeps a stalled stop waiting: well past the time that a plain one takes. */
export const holdDuration = ({ stopMs }: ServerTimings, leastMs: number): string =>
  formatMs(Math.max(leastMs, stopMs + 2000));

const IDLE_HOLD_MS = 3000;

export const idleHold = (timings: ServerTimings): string | undefined =>
  timings.awaitsGrace ? undefined : holdDuration(timings, IDLE_HOLD_MS);
