/** What else a worker did during a stop that cut requests off. These facts tell the causes of a cut apart. */

import { stopSignal } from '../../../../core/history/generation.js';
import type { GenerationRecord, History } from '../../../../core/history/history.js';
import type { Request } from '../../../../core/history/request-table.js';
import type { LazyList } from '../../../../core/primitives/lazy-list.js';
import { highest, lowest } from '../../../../core/primitives/statistics.js';
import { surveysOf } from './stop-surveys.js';

/** The client sees things that the worker did together within this time of each other. */
export const TOGETHER_MS = 50;

/** The requests that the generation answered from this time on. */
export const answeredSince = (generation: GenerationRecord, history: History, fromMs: number): LazyList<Request> =>
  history.requests.filter(
    (request) =>
      request.outcome === 'answered' && request.endedMs > fromMs && history.generationOf(request) === generation,
  );

/** Whether the worker finished requests that a deadline, had it cut these off, would have ended too. */
export function finishedOthers(cut: LazyList<Request>, generation: GenerationRecord, history: History): boolean {
  const cutMs = lowest(cut.map(({ endedMs }) => endedMs)) ?? Infinity;
  const youngestMs = highest(cut.map(({ sentMs }) => sentMs)) ?? Infinity;
  return answeredSince(generation, history, Math.max(stopSignal(generation)?.atMs ?? 0, cutMs - TOGETHER_MS)).some(
    ({ sentMs, endedMs }) => endedMs > cutMs + TOGETHER_MS || sentMs > youngestMs - TOGETHER_MS,
  );
}

/**
 * Whether the worker closed the connections of its dropped requests itself, and not by exiting. On a busy machine an exit
 * is seen late, so a survey that began after they had closed must have found the worker too.
 */
export function outlivedItsConnections(generation: GenerationRecord, history: History): boolean {
  const dropped = history.requests.filter(
    (request) =>
      request.outcome === 'dropped' && request.writtenMs !== undefined && history.generationOf(request) === generation,
  );
  const closedMs = highest(dropped.map(({ endedMs }) => endedMs));
  const exitMs = generation.exit?.atMs ?? Infinity;
  if (closedMs === null || exitMs - closedMs < TOGETHER_MS) return false;
  return surveysOf(generation, history, 'stopping', Infinity).some(
    ({ atMs, stages }) => atMs > closedMs && Object.keys(stages).length === 0,
  );
}
