/** The pieces that drills are put together from, timed from the server's measured timings. */

import { amountOf, DURATION } from '../../../../core/primitives/units.js';
import type { FindingCode } from '../../../../kinds/experiment/names.js';
import type { Section } from '../../check-target.js';
import type { ServerTimings } from '../../server-timings.js';
import type { DrillSpec } from '../../target.js';

export const NO_DRAIN: readonly FindingCode[] = [
  'in-flight-lost',
  'stream-lost-after-goaway',
  'response-truncated',
  'signal-not-forwarded',
  'grace-too-short',
  'never-exits',
];
export const HELD_OPEN: readonly FindingCode[] = ['signal-not-forwarded', 'never-exits'];
export const OUTCOMES = ['answered', 'rejected', 'dropped'];
export const STOP = { do: 'stop' };
/** A limit, so that a start which cannot succeed ends the drill. */
export const RESTART = { restart: { when: 'always', limit: 2 } };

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

/** Longer, since a server may fairly give its streams a few seconds to wind down. */
const STREAM_HOLD_MS = 6000;

export function streamSpec(
  timings: ServerTimings,
  stream: string,
  path: string | undefined,
  messages?: Section,
): DrillSpec {
  const heldFor = holdDuration(timings, STREAM_HOLD_MS);
  return {
    load: [
      afterWarmUp(timings, {
        burst: 1,
        stream,
        path,
        messages,
        release: heldFor,
        timeout: formatMs(amountOf(heldFor, DURATION) + 5000),
      }),
    ],
    faults: [{ ...STOP, when: { responding: 1 }, after: messages ? '1s' : '100ms', needsInFlight: true }],
  };
}

export function steadySpec(timings: ServerTimings, more: Section = {}): DrillSpec {
  const signalMs = Math.max(200, Math.min(timings.workMs, 1000));
  // Below what the control showed that it can take, so that any queue is its own.
  const rate = rateFor(BURST - 1, timings.burstMs);
  return {
    load: [
      afterWarmUp(timings, { rate, duration: formatMs(signalMs + Math.min(timings.stopMs + 100, 2000)), ...more }),
    ],
    faults: [{ ...STOP, when: { at: formatMs(signalMs) } }],
    varies: OUTCOMES,
  };
}
