/** The pieces that drills are put together from, timed from the server's measured timings. */

import { sum } from 'd3-array';
import { amountOf, DURATION } from '../../../../../../core/primitives/units.js';
import type { FindingCode } from '../../../../../../kinds/experiment/names.js';
import type { Section } from '../../../../check-target.js';
import { formatMs } from '../../../../drill-settings.js';
import type { DrillSpec } from '../../build-drill.js';
import type { DrillPhase } from '../../flow-phase.js';
import type { ServerTarget } from '../../server-target.js';
import type { ServerTimings } from '../../server-timings.js';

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
/** On a fast route: the signal comes this long after requests are held open, and they are completed this long after it. */
const HOLD_MS = { before: 100, after: 200 } as const;
/** Seeing a request read, then surveying before the signal, takes about this long. */
const SIGNAL_DELAY_MS = 25;
/** Long enough for a request, read or still queued, not to pass for a last-moment arrival. */
const QUEUEING_MS = 60;

/** No server should have this route, so a POST to it changes nothing. Many read the whole body before they say so. */
export const UPLOAD_PATH = '/exitdrill-upload';

const UPLOAD: Section = {
  method: 'POST',
  path: UPLOAD_PATH,
  headers: { 'Content-Type': 'application/json' },
  body: '{}',
  okStatus: { min: 200, max: 599 },
  // Go waits for a body that its handler left unread only if the connection is to be used again.
  connections: 'keep-alive',
  release: '0ms',
};

/** A frozen stop hands the server about this much work at once, so that it is still at work when it acts on the signal. */
const DENSE = { workMs: 500, leastRequests: 2 * BURST, mostRequests: 400, intervalMs: 1 } as const;

const denseRequests = ({ burstMs }: ServerTimings): number =>
  Math.min(DENSE.mostRequests, Math.max(DENSE.leastRequests, Math.round((DENSE.workMs * BURST) / burstMs)));

function underWay(timings: ServerTimings, signals: number): Section {
  const { aim } = timings;
  // The stop completes these itself. They are spaced, since a small backlog would turn a burst away.
  if (aim === 'frozen')
    return { requests: denseRequests(timings), interval: formatMs(DENSE.intervalMs), holdBack: '10s' };
  if (aim === 'at-work') return { burst: BURST };
  return { burst: BURST, holdBack: formatMs(HOLD_MS.after), holdUntilSignal: signals, ...(aim === 'upload' && UPLOAD) };
}

/** The first phase of a drill waits until the server is warm. */
export const afterWarmUp = (
  { warmMs, warmsUp }: Pick<ServerTimings, 'warmMs' | 'warmsUp'>,
  phase: DrillPhase,
): DrillPhase => ({
  ...phase,
  after: warmMs > 0 ? formatMs(warmMs) : undefined,
  warmUp: warmsUp && !phase.stream ? '10s' : undefined,
});

/** Requests that will be under way when the signals come. */
export const busyBurst = (timings: ServerTimings, more: Section = {}, signals = 1): Section =>
  afterWarmUp(timings, { ...underWay(timings, signals), ...more });

/** A fault about a third of the way into that burst. */
export function faultMidBurst(timings: ServerTimings, action: Section): Section {
  const { aim, workMs, burstMs, byEvents, awaitsSettling } = timings;
  if (aim === 'frozen') {
    const at = formatMs(denseRequests(timings) * DENSE.intervalMs + QUEUEING_MS);
    return { ...action, whileFrozen: true, when: { at }, needsInFlight: true };
  }
  if (aim !== 'at-work')
    return {
      ...action,
      when: { inFlight: aim === 'upload' ? 1 : BURST },
      after: formatMs(HOLD_MS.before),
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
export function rateFor(concurrent: number, eachMs: number, steps = 1): string {
  return `${Math.max(1, Math.floor(Math.min(200, (concurrent * 1000) / eachMs) / steps))}/s`;
}

/** How long the client keeps a stalled stop waiting: well past the time that a plain one takes. */
const holdMs = ({ stopMs }: ServerTimings, leastMs: number): number => Math.max(leastMs, stopMs + 2000);

const IDLE_HOLD_MS = 3000;

export const idleHoldMs = (timings: ServerTimings): number => holdMs(timings, IDLE_HOLD_MS);

export const idleHold = (timings: ServerTimings): string | undefined =>
  timings.awaitsGrace ? undefined : formatMs(idleHoldMs(timings));

/** Longer, since a server may fairly give its streams a few seconds to wind down. */
const STREAM_HOLD_MS = 6000;

export function streamSpec(
  timings: ServerTimings,
  { stop: { graceMs = 0 } = {} }: ServerTarget,
  stream: string,
  path: string | undefined,
  messages?: Section,
): DrillSpec {
  const heldFor = formatMs(holdMs(timings, STREAM_HOLD_MS + (timings.awaitsGrace ? graceMs : 0)));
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

/** Requests, or whole flows, at a rate below what the control showed that the server can take. */
export const steady = ({ burstMs }: ServerTimings, { base }: ServerTarget): DrillPhase => {
  const steps = base?.flow?.givesRequest ? base.flow.steps.length : 0;
  return { rate: rateFor(BURST - 1, burstMs, steps || 1), sends: steps ? 'flow' : undefined };
};

export function steadySpec(timings: ServerTimings, target: ServerTarget, more: Section = {}): DrillSpec {
  const flow = target.base?.flow?.givesRequest ? target.base.flow.steps : [];
  // By then the first flows have reached their last step.
  const pausesMs = Math.min(
    sum(flow, ({ pause = '0' }) => amountOf(pause, DURATION)),
    5000,
  );
  const signalMs = pausesMs + Math.max(200, Math.min(timings.workMs, 1000));
  return {
    load: [
      afterWarmUp(timings, {
        ...steady(timings, target),
        duration: formatMs(signalMs + Math.min(timings.stopMs + 100, 2000)),
        ...more,
      }),
    ],
    faults: [{ ...STOP, when: { at: formatMs(signalMs) } }],
    varies: OUTCOMES,
  };
}
