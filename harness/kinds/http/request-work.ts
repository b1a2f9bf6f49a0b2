/** Which requests the faults of an HTTP experiment met, and whether the worker failed by itself. */

import type { EventOf } from '../../core/history/events.js';
import { HEARTBEAT_MS } from '../../core/history/events.js';
import { fatalSecondSignal, stoppedWhileFrozen } from '../../core/history/generation.js';
import type { History } from '../../core/history/history.js';
import type { Request } from '../../core/history/request-table.js';
import { between, firstFrom } from '../../core/primitives/by-time.js';
import { requestsWere } from '../../core/primitives/format.js';
import type { Phase } from '../../engine/load/plan.js';
import type { Met, Work } from '../shared/process/fault-coverage.js';
import { exitedByItself } from '../shared/process/fell-to.js';
import type { Losses } from '../shared/process/losses.js';
import { ownExit } from '../shared/process/own-exit.js';
import type { ProcessPlan } from '../shared/process/plan.js';

/** A real response that the client has read this soon after a signal may have been written before it. */
const READ_WITHIN_MS = 5;
/** A container has acted on a signal within this time of its engine's reply. */
const RELAYED_ACTS_MS = 50;

export function requestWork({ load, faults }: ProcessPlan, history: History, losses: Losses): Work {
  const met = faults.length > 0 ? requestsAtSignals(history, load) : undefined;
  const ownLosses = losses.to('none', 'crash', 'failed-start', 'gave-up', 'hang', 'memory-kill').length;
  const afterOwnExit = losses
    .to('down', 'restart-delay')
    .filter(({ generation }) => generation !== undefined && exitedByItself(generation, history));
  const lostToFaults = history.all('fault-fired').length > 0 ? losses.all.length - ownLosses - afterOwnExit.length : 0;
  return {
    underWay: 'request in flight',
    unit: 'request',
    toBeMet: 'a request, choose a slower path',
    metBy: (signal) => met?.get(signal),
    wasUnderWay: (fromMs, toMs) =>
      history.requests.some(({ writtenMs = Infinity, endedMs }) => writtenMs <= toMs && fromMs < endedMs),
    reached: (replicas) => history.requests.some(({ replica = 1 }) => replicas.includes(replica)),
    ownFailure:
      ownExit(history) ?? (ownLosses > 0 ? `${requestsWere(ownLosses)} lost with no fault to blame` : undefined),
    wouldHaveReached(trigger) {
      if (trigger.on === 'time' || trigger.on === 'signalled' || trigger.on === 'step' || trigger.on === 'beforeStart')
        return false;
      if (trigger.on === 'log') return true;
      if (trigger.on === 'route')
        return history.requests.filter(({ route }) => route === trigger.route).length - lostToFaults >= trigger.count;
      if (trigger.on !== 'inFlight' && trigger.on !== 'read')
        return history.requests.length - lostToFaults >= trigger.count;
      const burstSuffices = load.some(({ intervalMs, requests }) => intervalMs === 0 && requests >= trigger.count);
      return burstSuffices && losses.all.some(({ request }) => request.cause !== undefined);
    },
  };
}

/** The signals that found a request of their own generation written and unanswered. */
export function requestsAtSignals(history: History, load: readonly Phase[] = []): Map<EventOf<'signalled'>, Met> {
  const met = new Map<EventOf<'signalled'>, Met>();
  const marginMs = history.world === 'real' ? READ_WITHIN_MS : 0.001;
  // A stream ends only because of the signal, however soon after.
  const openUntilMs = ({ outcome, endedMs, phase }: Request): number =>
    outcome === 'dropped' || load[phase]?.request.stream
      ? endedMs
      : Math.min(endedMs - marginMs, lastLookMs(endedMs, history));
  for (const request of history.requests) {
    const generation = request.writtenMs === undefined ? undefined : history.generationOf(request);
    const signals = generation?.signals;
    if (!generation || !signals?.length || request.cause === 'refused-stream') continue;
    const stage = request.outcome === 'dropped' ? history.stageOf(request) : undefined;
    // A half-sent request that outlasted one signal and fell to the next was being waited for.
    const wasAwaited = (fatalSecondSignal(generation)?.atMs ?? Infinity) <= request.endedMs;
    const halfSent = (stage === 'unsent' && !wasAwaited) || (stage === 'queued' && stoppedWhileFrozen(generation));
    const found = halfSent ? 'half-sent' : mayHaveBeenCut(request, history) ? 'unframed' : 'work';
    for (const signal of between(signals, request.writtenMs ?? 0, openUntilMs(request)))
      if (met.get(signal) !== 'work' && (signal.withinMs === undefined || hadArrived(signals, request)))
        met.set(signal, found);
  }
  return met;
}

const mayHaveBeenCut = (request: Request, history: History): boolean =>
  request.outcome === 'answered' &&
  history.wholeness.get(request.id) !== 'whole' &&
  history.stageOf(request) === 'responding' &&
  history.all('unframed').some(({ route }) => route === request.route);

/** A request may be answered while an engine is still passing a signal on, or before the worker has acted on it. */
const hadArrived = (signals: readonly EventOf<'signalled'>[], { outcome, endedMs }: Request): boolean =>
  outcome === 'dropped' ||
  signals.every(
    ({ atMs, withinMs }) => withinMs === undefined || atMs > endedMs || atMs + withinMs + RELAYED_ACTS_MS <= endedMs,
  );

/** A harness that runs late reads a response long after it was written. This is when it had last been on time. */
function lastLookMs(endedMs: number, history: History): number {
  const lag = firstFrom(history.all('lagged'), endedMs);
  return lag ? lag.atMs - lag.lateMs - HEARTBEAT_MS : Infinity;
}
