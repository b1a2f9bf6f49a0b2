/** What a stop was waiting for when it dragged on. */
import type { EventOf, ProcessInfo } from '../../history/events.js';
import { between } from '../by-time.js';
import type { Ledger, Life } from '../ledger.js';
import { signalFor, stopSignal } from '../life.js';
import { time } from '../wording.js';
import type { Evidence } from './rule.js';
import { isStream, surveyOf } from './stop-evidence.js';

/** With its work done, a process that is on its way out is gone within this. */
const EXIT_TAKES_MS = 100;
/** Servers that poll for their last connection do so about once a second. */
const EXIT_AFTER_RELEASE_MS = 1200;
/** Letting go sooner than this proves nothing: the worker might have been about to exit in any case. */
const LEAST_HOLD_MS = 1000;

/** A stop that went on after the last ordinary request had ended. */
export interface StalledStop {
  readonly life: Life;
  readonly idleConnections: number;
  readonly streams: number;
  /** The processes of its generation that still listened when it was killed. */
  readonly listeners: readonly ProcessInfo[];
  /** How long it stalled and how that ended, as the end of a sentence about the worker. */
  readonly story: string;
}

/** A stop that ended in a kill, or in the client closing its connections. */
interface ForcedStop {
  readonly life: Life;
  readonly signal: EventOf<'signalled'>;
  readonly forcedBy: EventOf<'signalled' | 'overdue' | 'released'>;
  readonly exitMs: number;
  lastRequestEndMs: number;
  openStreams: number;
}

/** Five rules ask, and the answer takes a pass over every request. */
const known = new WeakMap<Evidence, readonly StalledStop[]>();

export function stalledStops(evidence: Evidence): readonly StalledStop[] {
  if (!known.has(evidence))
    known.set(
      evidence,
      forcedStops(evidence).flatMap((stop) => asStalled(stop, evidence.ledger) ?? []),
    );
  return known.get(evidence) ?? [];
}

function forcedStops(evidence: Evidence): ForcedStop[] {
  const { ledger } = evidence;
  const stops = new Map<Life | undefined, ForcedStop>();
  for (const life of ledger.lives) {
    const signal = stopSignal(life);
    if (!signal || !(life.exit ?? life.overdue) || signal.reason === 'liveness') continue;
    const exitMs = life.exit?.atMs ?? ledger.endMs;
    const forcedBy =
      signalFor(life, 'grace') ??
      life.overdue ??
      between(ledger.all('released'), signal.atMs, exitMs).find(
        ({ generation = life.generation }) => generation === life.generation,
      );
    if (forcedBy) stops.set(life, { life, signal, forcedBy, exitMs, lastRequestEndMs: 0, openStreams: 0 });
  }
  for (const request of stops.size > 0 ? ledger.requests : []) {
    const stop = stops.get(ledger.lifeOf(request));
    if (!stop || (request.writtenMs ?? Infinity) > stop.forcedBy.atMs) continue;
    if (!isStream(evidence, request)) stop.lastRequestEndMs = Math.max(stop.lastRequestEndMs, request.endedMs);
    else if (request.endedMs >= stop.forcedBy.atMs) stop.openStreams++;
  }
  return [...stops.values()];
}

function asStalled(
  { life, signal, forcedBy, exitMs, lastRequestEndMs, openStreams }: ForcedStop,
  ledger: Ledger,
): StalledStop | undefined {
  const stalledMs = forcedBy.atMs - Math.max(signal.atMs, lastRequestEndMs);
  const stayed = `stayed up for ${time(stalledMs)} with no request to finish`;

  if (forcedBy.type === 'released') {
    const { idleConnections, streams, atMs } = forcedBy;
    const story = `${stayed} after ${signal.signal}, and exited ${time(exitMs - atMs)} after the client let go`;
    const wasHeld =
      idleConnections + streams > 0 && stalledMs >= LEAST_HOLD_MS && exitMs - atMs <= EXIT_AFTER_RELEASE_MS;
    return wasHeld ? { life, idleConnections, streams, listeners: [], story } : undefined;
  }
  if (stalledMs < EXIT_TAKES_MS) return undefined;
  const { idleConnections = 0, processes = [] } = surveyOf(life, ledger, 'deadline', exitMs) ?? {};
  const listeners = processes.filter(({ listening, generation }) => listening && generation === life.generation);
  const story = `${stayed}, and was ${life.overdue ? 'still there' : 'killed'} ${time(forcedBy.atMs - signal.atMs)} after ${signal.signal}`;
  return { life, idleConnections, streams: openStreams, listeners, story };
}
