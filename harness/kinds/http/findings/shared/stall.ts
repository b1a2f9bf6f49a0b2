/** What a stop was waiting for when it dragged on. */

import type { EventOf, ProcessInfo } from '../../../../core/history/events.js';
import { gotResponse } from '../../../../core/history/events.js';
import { frozenSpans } from '../../../../core/history/generation.js';
import type { GenerationRecord, History } from '../../../../core/history/history.js';
import { between } from '../../../../core/primitives/by-time.js';
import { formatDuration } from '../../../../core/primitives/format.js';
import { lastOutage } from '../../../../engine/services/outages.js';
import type { Margin } from '../../../../judge/waiting.js';
import { limitRanOut } from '../../../../judge/waiting.js';
import type { Evidence } from '../../../shared/process/evidence.js';
import { isStream } from './stop-losses.js';
import { surveyOf, surveysOf } from './stop-surveys.js';

/** An exiting process with no work left is gone within this time. */
const EXIT_TAKES_MS = 100;
/** Servers that poll for their last connection do so about once a second. */
const EXIT_AFTER_RELEASE_MS = 1200;
/** If the client closed its connections sooner than this, the worker may have been about to exit anyway. */
const LEAST_HOLD_MS = 1000;
/** A harness that runs late records the survey at the deadline up to this long after the kill. */
const LATE_SURVEY_MS = 2000;

/** A stop went on after the last ordinary request had ended. */
export interface Stall {
  /** What the stop still waited for. Of several, the one that is listed first here. */
  readonly heldBy: 'listener' | 'streams' | 'idle-connections' | 'nothing';
  /** `unknown` where the sockets could not be read. `answering` and `blocked` go by the last probe. */
  readonly port: 'unknown' | 'closed' | 'listening' | 'answering' | 'blocked';
  /** The processes of its generation that still listened when it was killed. */
  readonly listeners: readonly ProcessInfo[];
  readonly listenersKnown: boolean;
  readonly streams: number;
  readonly idleConnections: number;
  /** The result of the probe that a watched stop sends half way through the grace. */
  readonly lastProbe: EventOf<'stop-probed'>['result'] | undefined;
  /** How long the stop stalled and how it ended, as the end of a sentence about the worker. */
  readonly description: string;
  readonly margin: Margin;
}

type Left = Pick<Stall, 'listeners' | 'listenersKnown' | 'streams' | 'idleConnections'>;

interface SignalledStop {
  readonly generation: GenerationRecord;
  readonly signal: EventOf<'signalled'>;
  readonly kill: EventOf<'signalled'> | undefined;
  readonly probes: readonly EventOf<'stop-probed'>[];
}

/** A stop that ended in a kill, or in the client closing its connections. */
interface ForcedStop extends SignalledStop {
  readonly forcedBy: EventOf<'signalled' | 'overdue' | 'released'>;
  readonly exitMs: number;
  lastRequestEndMs: number;
  openStreams: number;
}

/** For all stops at once, since it takes a pass over every request. */
export function stallsOf(
  stops: readonly SignalledStop[],
  evidence: Evidence,
): Map<GenerationRecord, Stall | undefined> {
  const { history } = evidence;
  const forced = new Map<GenerationRecord | undefined, ForcedStop>();
  for (const stop of stops) {
    const { generation, signal, kill } = stop;
    if (!(generation.exit ?? generation.overdue) || signal.reason === 'liveness') continue;
    const exitMs = generation.exit?.atMs ?? history.endMs;
    const forcedBy =
      kill ??
      generation.overdue ??
      between(history.all('released'), signal.atMs, exitMs).find(
        (released) => released.generation === generation.number,
      );
    if (forcedBy) forced.set(generation, { ...stop, forcedBy, exitMs, lastRequestEndMs: 0, openStreams: 0 });
  }
  for (const request of forced.size > 0 ? history.requests : []) {
    const stop = forced.get(history.generationOf(request));
    if (!stop || (request.writtenMs ?? Infinity) > stop.forcedBy.atMs) continue;
    if (!isStream(evidence, request)) stop.lastRequestEndMs = Math.max(stop.lastRequestEndMs, request.endedMs);
    else if (request.endedMs >= stop.forcedBy.atMs) stop.openStreams++;
  }
  return new Map([...forced.values()].map((stop) => [stop.generation, stallOf(stop, history)]));
}

function stallOf(stop: ForcedStop, history: History): Stall | undefined {
  const { generation, signal, probes, forcedBy, exitMs, lastRequestEndMs, openStreams } = stop;
  // The worker may be waiting for the service, as when it closes a pool.
  if (lastOutage(history, forcedBy.atMs, forcedBy.atMs)) return undefined;
  const stalledMs = forcedBy.atMs - Math.max(signal.atMs, lastRequestEndMs);
  const lastProbe = probes.find(({ probe }) => probe === 'last')?.result;
  const stall = (left: Left, ending: string): Stall => ({
    ...left,
    heldBy: heldBy(left),
    port: stateOfPort(left, lastProbe, generation),
    lastProbe,
    description: `stayed up for ${formatDuration(stalledMs)} with no request to finish${ending}`,
    margin: limitRanOut(forcedBy.atMs - stalledMs, forcedBy.atMs, 'while the stop stalled'),
  });

  if (forcedBy.type === 'released') {
    const { idleConnections, streams, atMs } = forcedBy;
    const wasHeld =
      idleConnections + streams > 0 && stalledMs >= LEAST_HOLD_MS && exitMs - atMs <= EXIT_AFTER_RELEASE_MS;
    const ending = ` after ${signal.signal}, and exited ${formatDuration(exitMs - atMs)} after the client let go`;
    return wasHeld ? stall({ listeners: [], listenersKnown: true, streams, idleConnections }, ending) : undefined;
  }
  if (stalledMs < EXIT_TAKES_MS) return undefined;
  const survey = lastSurvey(generation, history, forcedBy.atMs, lastRequestEndMs);
  const { idleConnections = 0, processes = [] } = survey ?? {};
  const listeners = processes.filter((each) => each.listening && each.generation === generation.number);
  const listenersKnown = survey !== undefined && processes.every((each) => each.listening !== undefined);
  const ending = `, and was ${generation.overdue ? 'still there' : 'killed'} ${formatDuration(forcedBy.atMs - signal.atMs)} after ${signal.signal}`;
  return stall({ listeners, listenersKnown, streams: openStreams, idleConnections }, ending);
}

function heldBy({ listeners, streams, idleConnections }: Left): Stall['heldBy'] {
  if (listeners.length > 0) return 'listener';
  if (streams > 0) return 'streams';
  return idleConnections > 0 ? 'idle-connections' : 'nothing';
}

function stateOfPort(left: Left, lastProbe: Stall['lastProbe'], generation: GenerationRecord): Stall['port'] {
  if (left.listeners.length === 0 && left.listenersKnown) return 'closed';
  const wasThawed = frozenSpans(generation).every(({ toMs }) => toMs < (generation.exit?.atMs ?? Infinity));
  if (lastProbe === 'timeout' && wasThawed) return 'blocked';
  if (lastProbe === 'ok' || gotResponse(lastProbe)) return 'answering';
  return left.listenersKnown ? 'listening' : 'unknown';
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
