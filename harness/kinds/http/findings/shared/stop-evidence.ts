/** What the findings about a stop share: the losses that it caused, and the processes that it left. */

import type { EventOf, Moment } from '../../../../core/history/events.js';
import { describeExit, stoppedWhileFrozen, stopSignal } from '../../../../core/history/generation.js';
import type { GenerationRecord, History } from '../../../../core/history/history.js';
import type { Request } from '../../../../core/history/request-table.js';
import { between, lastUntil } from '../../../../core/primitives/by-time.js';
import { formatDuration } from '../../../../core/primitives/format.js';
import type { LazyList } from '../../../../core/primitives/lazy-list.js';
import { memoise } from '../../../../core/primitives/memoise.js';
import type { FellTo } from '../../../../judge/loss-group.js';
import type { Margin } from '../../../../judge/waiting.js';
import { limitRanOut } from '../../../../judge/waiting.js';
import type { Evidence } from '../../../shared/process/evidence.js';
import type { Loss } from '../../../shared/process/losses.js';

/** A server that is keeping up has read a request within this time. */
export const SETTLED_IN_MS = 50;

export interface StopLoss extends Loss {
  readonly generation: GenerationRecord;
  readonly signal: EventOf<'signalled'>;
  /** How long before the stop signal the request was written. Negative if after. */
  readonly leadMs: number;
}

export function isStream({ plan }: Evidence, { phase }: Request): boolean {
  return plan.load[phase]?.request.stream !== undefined;
}

export const wasCut = ({ request: { cause } }: Loss): boolean => cause === 'closed' || cause === 'reset';

/** Whether a request that was cut off is known to have been read. */
export function wasTaken({ stage, request, leadMs, generation, signal }: StopLoss): boolean {
  if (stage === 'read') return true;
  if (stage === 'unknown') return leadMs >= SETTLED_IN_MS;
  if (stage === 'queued' && stoppedWhileFrozen(generation)) {
    // Node reads what is waiting before it runs a signal handler, so a clean close shows a request read and abandoned.
    // Go 1.26 closes such a request in a correct shutdown, and other runtimes may.
    if (request.cause === 'closed') return ['Node', 'Next.js', 'NestJS'].includes(generation.runtime ?? '');
    return generation.exit?.signal === signal.signal && (generation.lastServedMs ?? 0) < (request.writtenMs ?? 0);
  }
  // The request came after the signal. The kernel resets a socket with unread bytes, so a clean close shows that it was read.
  return (
    stage === undefined &&
    request.cause === 'closed' &&
    request.endedMs - (request.writtenMs ?? Infinity) >= 2 * SETTLED_IN_MS
  );
}

/** The losses that a stop caused. Leaves out streams, which must end somehow, and follow-ups, which have their own finding. */
export function lostAtStop(evidence: Evidence, event: FellTo = 'stop'): LazyList<StopLoss> {
  const asStopLoss = (loss: Loss): StopLoss | undefined => {
    const { generation, request } = loss;
    const sentByFault = event === 'stop' && loss.fellTo === 'signal';
    const signal = generation && (sentByFault ? stopSignalFromFault(generation, evidence) : stopSignal(generation));
    if (!signal || isStream(evidence, request) || request.follows !== undefined) return undefined;
    // After a further signal, the loss may be that signal's doing.
    if (sentByFault && lastUntil(generation.signalsFor?.signal ?? [], request.endedMs) !== signal) return undefined;
    return { ...loss, generation, signal, leadMs: signal.atMs - (request.writtenMs ?? request.sentMs) };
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

/** "exited (code 0) 9 ms after SIGTERM". */
export function describeStop({ generation: { exit }, signal }: Pick<StopLoss, 'generation' | 'signal'>): string {
  if (!exit) return `got ${signal.signal}`;
  const after = formatDuration(exit.atMs - signal.atMs);
  return exit.signal === signal.signal
    ? `died of ${signal.signal} after ${after}`
    : `${describeExit(exit)} ${after} after ${signal.signal}`;
}

/** The surveys of this kind, up to `atMs`, that saw this generation. Surveys of other replicas are skipped. */
export function surveysOf(
  generation: GenerationRecord,
  history: History,
  moment: Moment,
  atMs: number,
): EventOf<'surveyed'>[] {
  return between(history.all('surveyed'), generation.stopping?.atMs ?? generation.spawnedMs, atMs).filter(
    (survey) => survey.moment === moment && survey.processes.some((each) => each.generation === generation.number),
  );
}

export const surveyOf = (...query: Parameters<typeof surveysOf>): EventOf<'surveyed'> | undefined =>
  surveysOf(...query).at(-1);

export function stopProbesOf({ number, stopping, exit }: GenerationRecord, history: History): EventOf<'stop-probed'>[] {
  return between(history.all('stop-probed'), stopping?.atMs ?? Infinity, exit?.atMs ?? Infinity).filter(
    ({ generation }) => generation === number,
  );
}

/** The result of the probe that a watched stop sends half way through the grace. */
export function lastProbeOf(
  generation: GenerationRecord,
  history: History,
): EventOf<'stop-probed'>['result'] | undefined {
  return stopProbesOf(generation, history).find(({ probe }) => probe === 'last')?.result;
}

/** For a request that the worker may have cut off at a deadline of its own. */
export const marginOfCut = ({ signal, request }: StopLoss): Margin =>
  limitRanOut(Math.min(request.sentMs, signal.atMs), request.endedMs, 'during a request that was cut off');
