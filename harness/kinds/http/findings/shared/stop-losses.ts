/** The requests that stops lost, sorted once by how they were lost. */

import type { Cause, EventOf } from '../../../../core/history/events.js';
import { stoppedWhileFrozen, stopSignal } from '../../../../core/history/generation.js';
import type { GenerationRecord } from '../../../../core/history/history.js';
import type { Request } from '../../../../core/history/request-table.js';
import { lastUntil } from '../../../../core/primitives/by-time.js';
import type { LazyList } from '../../../../core/primitives/lazy-list.js';
import { memoise } from '../../../../core/primitives/memoise.js';
import type { FellTo } from '../../../../judge/loss-group.js';
import type { Margin } from '../../../../judge/waiting.js';
import { limitRanOut } from '../../../../judge/waiting.js';
import type { Evidence } from '../../../shared/process/evidence.js';
import type { Loss } from '../../../shared/process/losses.js';
import { answeredSince, finishedOthers, outlivedItsConnections } from './stop-conduct.js';

/** A server that is keeping up has read a request within this time. */
export const SETTLED_IN_MS = 50;

export interface StopLoss extends Loss {
  readonly generation: GenerationRecord;
  readonly signal: EventOf<'signalled'>;
  /** How long before the stop signal the request was written. Negative if after. */
  readonly leadMs: number;
}

/**
 * Over all the stops of a run, in the order of the requests. Leaves out streams, which must end somehow, and follow-ups,
 * which have their own finding.
 */
export interface StopLosses {
  /** Lost to the stop signal itself, whoever sent it. The next five are among these, and may overlap. */
  readonly all: LazyList<StopLoss>;
  /** Ended in the middle of the response. */
  readonly truncated: LazyList<StopLoss>;
  /** Closed or reset. */
  readonly cut: LazyList<StopLoss>;
  /** Cut, and known to have been read. */
  readonly taken: LazyList<StopLoss>;
  /** Cut unread, having been queued since well before the signal. */
  readonly queued: LazyList<StopLoss>;
  /** Cut, having come with or after the signal. */
  readonly raced: LazyList<StopLoss>;
  readonly toGraceKill: LazyList<StopLoss>;
  readonly toFurtherSignal: LazyList<StopLoss>;
  /** Lost as the main process's descendants were killed with it. */
  readonly withTree: LazyList<StopLoss>;
}

export const stopLosses = memoise((evidence: Evidence): StopLosses => {
  const all = lostTo('stop', evidence);
  const cut = all.filter(wasCut);
  return {
    all,
    truncated: all.filter(({ request }) => request.cause === 'truncated'),
    cut,
    taken: cut.filter((loss) => wasTaken(loss, evidence)),
    queued: cut.filter(
      ({ stage, leadMs, generation }) =>
        stage === 'queued' && leadMs >= SETTLED_IN_MS && !stoppedWhileFrozen(generation),
    ),
    raced: cut.filter(({ stage, leadMs }) => stage !== 'read' && leadMs < SETTLED_IN_MS),
    toGraceKill: lostTo('grace-kill', evidence),
    toFurtherSignal: lostTo('signal', evidence),
    withTree: lostTo('tree-kill', evidence),
  };
});

export function isStream({ plan }: Evidence, { phase }: Request): boolean {
  return plan.load[phase]?.request.stream !== undefined;
}

export const wasCut = ({ request: { cause } }: Loss): boolean => cause === 'closed' || cause === 'reset';

/** Whether a request that was cut off is known to have been read. */
function wasTaken({ stage, request, leadMs, generation }: StopLoss, evidence: Evidence): boolean {
  if (stage === 'read') return true;
  if (stage === 'unknown') return leadMs >= SETTLED_IN_MS;
  if (stage === 'queued' && stoppedWhileFrozen(generation))
    return frozenCutsThatCount(generation, evidence).some((cause) => cause === request.cause);
  // The request came after the signal. The kernel resets a socket with unread bytes, so a clean close shows that it was read.
  return (
    stage === undefined &&
    request.cause === 'closed' &&
    request.endedMs - (request.writtenMs ?? Infinity) >= 2 * SETTLED_IN_MS
  );
}

/**
 * A correct server may close a request that is unread at the signal, and some read it first. Neither shows in a worker that
 * closed nothing until it exited: what it had read by then, it abandoned, and if it answered nothing it just died.
 */
const frozenCutsThatCount = memoise((generation: GenerationRecord, { history, plan }: Evidence): readonly Cause[] => {
  const { exit, runtime } = generation;
  const signal = stopSignal(generation);
  if (!signal || outlivedItsConnections(generation, history)) return [];
  if (exit?.signal === signal.signal && answeredSince(generation, history, signal.atMs).length === 0)
    return ['closed', 'reset'];
  // Under TLS, what it read may have been only a handshake.
  if (plan.worker.protocol.tls) return [];
  // Since 1.26, Go's Shutdown closes a request that it reads after it has begun, and may then return at once. An unknown runtime may too.
  return runtime === 'Go' || runtime === undefined ? [] : ['closed'];
});

function lostTo(event: FellTo, evidence: Evidence): LazyList<StopLoss> {
  const asStopLoss = (loss: Loss): StopLoss | undefined => {
    const { generation, request } = loss;
    const sentByFault = event === 'stop' && loss.fellTo === 'signal';
    const signal = generation && (sentByFault ? stopSignalFromFault(generation, evidence) : stopSignal(generation));
    if (!signal || isStream(evidence, request) || request.follows !== undefined) return undefined;
    // After a further signal, the loss may be that signal's doing.
    if (sentByFault && lastUntil(generation.signalsFor?.signal ?? [], request.endedMs) !== signal) return undefined;
    // The loss was made for this call. Copying it would be the largest cost of judging many stops.
    return Object.assign(loss, { generation, signal, leadMs: signal.atMs - (request.writtenMs ?? request.sentMs) });
  };
  return evidence.losses
    .to(event, event === 'stop' ? 'signal' : event)
    .map(asStopLoss)
    .filter((loss) => loss !== undefined);
}

/** The supervisor's stop signal, where a `signal` fault sent it before any stop and the worker then exited. */
export const stopSignalFromFault = memoise(
  (generation: GenerationRecord, { plan }: Evidence): EventOf<'signalled'> | undefined => {
    const sent = generation.signalsFor?.signal?.find(({ signal }) => signal === plan.supervisor.stop.signal);
    return sent && generation.exit && sent.atMs < (stopSignal(generation)?.atMs ?? Infinity) ? sent : undefined;
  },
);

/** The stop that cut this request off did not cut all that it found under way. */
export function sparedOthers({ generation }: StopLoss, evidence: Evidence): boolean {
  const ofStop = stopLosses(evidence).taken.filter((loss) => loss.generation === generation);
  return finishedOthers(
    ofStop.map(({ request }) => request),
    generation,
    evidence.history,
  );
}

/** For a request that the worker may have cut off at a deadline of its own. */
export const marginOfCut = ({ signal, request }: StopLoss): Margin =>
  limitRanOut(Math.min(request.sentMs, signal.atMs), request.endedMs, 'during a request that was cut off');
