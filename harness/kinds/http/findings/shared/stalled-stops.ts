/** What a stop was waiting for when it dragged on. */

import type { EventOf, ProcessInfo } from '../../../../core/history/events.js';
import { signalFor, stopSignal } from '../../../../core/history/generation.js';
import type { GenerationRecord, History } from '../../../../core/history/history.js';
import { between } from '../../../../core/primitives/by-time.js';
import { formatDuration } from '../../../../core/primitives/format.js';
import { memoise } from '../../../../core/primitives/memoise.js';
import { lastOutage } from '../../../../engine/services/outages.js';
import type { Margin } from '../../../../judge/waiting.js';
import { limitRanOut } from '../../../../judge/waiting.js';
import type { Evidence } from '../../../shared/process/evidence.js';
import { isStream, surveyOf, surveysOf } from './stop-evidence.js';

/** An exiting process with no work left is gone within this time. */
const EXIT_TAKES_MS = 100;
/** Servers that poll for their last connection do so about once a second. */
const EXIT_AFTER_RELEASE_MS = 1200;
/** If the client closed its connections sooner than this, the worker may have been about to exit anyway. */
const LEAST_HOLD_MS = 1000;
/** A harness that runs late records the survey at the deadline up to this long after the kill. */
const LATE_SURVEY_MS = 2000;

/** A stop that went on after the last ordinary request had ended. */
export interface StalledStop {
  readonly generation: GenerationRecord;
  readonly idleConnections: number;
  readonly streams: number;
  /** The processes of its generation that still listened when it was killed. */
  readonly listeners: readonly ProcessInfo[];
  /** False where the sockets of its processes could not be read. */
  readonly listenersKnown: boolean;
  /** How long the stop stalled and how it ended, as the end of a sentence about the worker. */
  readonly description: string;
  readonly margin: Margin;
}

/** A stop that ended in a kill, or in the client closing its connections. */
interface ForcedStop {
  readonly generation: GenerationRecord;
  readonly signal: EventOf<'signalled'>;
  readonly forcedBy: EventOf<'signalled' | 'overdue' | 'released'>;
  readonly exitMs: number;
  lastRequestEndMs: number;
  openStreams: number;
}

/** Memoised, since five rules need the result and it takes a pass over every request. */
export const stalledStops = memoise((evidence: Evidence): readonly StalledStop[] =>
  forcedStops(evidence).flatMap((stop) => asStalled(stop, evidence.history) ?? []),
);

/** For the rules that rest on a stalled stop. */
export const marginOfStall = (evidence: Evidence): Margin | undefined => stalledStops(evidence)[0]?.margin;

function forcedStops(evidence: Evidence): ForcedStop[] {
  const { history } = evidence;
  const stops = new Map<GenerationRecord | undefined, ForcedStop>();
  for (const generation of history.generations) {
    const signal = stopSignal(generation);
    if (!signal || !(generation.exit ?? generation.overdue) || signal.reason === 'liveness') continue;
    const exitMs = generation.exit?.atMs ?? history.endMs;
    const forcedBy =
      signalFor(generation, 'grace') ??
      generation.overdue ??
      between(history.all('released'), signal.atMs, exitMs).find(
        (released) => (released.generation ?? generation.number) === generation.number,
      );
    if (forcedBy) stops.set(generation, { generation, signal, forcedBy, exitMs, lastRequestEndMs: 0, openStreams: 0 });
  }
  for (const request of stops.size > 0 ? history.requests : []) {
    const stop = stops.get(history.generationOf(request));
    if (!stop || (request.writtenMs ?? Infinity) > stop.forcedBy.atMs) continue;
    if (!isStream(evidence, request)) stop.lastRequestEndMs = Math.max(stop.lastRequestEndMs, request.endedMs);
    else if (request.endedMs >= stop.forcedBy.atMs) stop.openStreams++;
  }
  return [...stops.values()];
}

function asStalled(
  { generation, signal, forcedBy, exitMs, lastRequestEndMs, openStreams }: ForcedStop,
  history: History,
): StalledStop | undefined {
  // The worker may be waiting for the service, as when it closes a pool.
  if (lastOutage(history, forcedBy.atMs, forcedBy.atMs)) return undefined;
  const stalledMs = forcedBy.atMs - Math.max(signal.atMs, lastRequestEndMs);
  const margin = limitRanOut(forcedBy.atMs - stalledMs, forcedBy.atMs, 'while the stop stalled');
  const stayed = `stayed up for ${formatDuration(stalledMs)} with no request to finish`;

  if (forcedBy.type === 'released') {
    const { idleConnections, streams, atMs } = forcedBy;
    const description = `${stayed} after ${signal.signal}, and exited ${formatDuration(exitMs - atMs)} after the client let go`;
    const wasHeld =
      idleConnections + streams > 0 && stalledMs >= LEAST_HOLD_MS && exitMs - atMs <= EXIT_AFTER_RELEASE_MS;
    return wasHeld
      ? { generation, idleConnections, streams, listeners: [], listenersKnown: true, description, margin }
      : undefined;
  }
  if (stalledMs < EXIT_TAKES_MS) return undefined;
  const survey = lastSurvey(generation, history, forcedBy.atMs, lastRequestEndMs);
  const { idleConnections = 0, processes = [] } = survey ?? {};
  const listeners = processes.filter((each) => each.listening && each.generation === generation.number);
  const listenersKnown = survey !== undefined && processes.every((each) => each.listening !== undefined);
  const description = `${stayed}, and was ${generation.overdue ? 'still there' : 'killed'} ${formatDuration(forcedBy.atMs - signal.atMs)} after ${signal.signal}`;
  return { generation, idleConnections, streams: openStreams, listeners, listenersKnown, description, margin };
}

/** A survey that is recorded after the kill may miss the connections that the kill has closed, so that one comes last. */
function lastSurvey(
  generation: GenerationRecord,
  history: History,
  killMs: number,
  drainedMs: number,
): EventOf<'surveyed'> | undefined {
  return (
    surveyOf(generation, history, 'deadline', killMs) ??
    surveysOf(generation, history, 'stopping', killMs).findLast(({ atMs }) => atMs > drainedMs) ??
    surveyOf(generation, history, 'deadline', killMs + LATE_SURVEY_MS)
  );
}
