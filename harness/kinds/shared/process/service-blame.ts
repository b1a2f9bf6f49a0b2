/** Decides whether a lost request is put down to a service's fault rather than to the worker. */

import type { EventOf } from '../../../core/history/events.js';
import { PROMPT_EXIT_MS, stopSignal } from '../../../core/history/generation.js';
import type { GenerationRecord, History } from '../../../core/history/history.js';
import type { Request } from '../../../core/history/request-table.js';
import { isServerError, isUnavailable } from '../../../core/history/status.js';
import { lastUntil } from '../../../core/primitives/by-time.js';
import { memoise } from '../../../core/primitives/memoise.js';
import { ANSWERS_TO_RECOVER } from '../../../engine/load/until-recovered.js';
import type { Outage } from '../../../engine/services/outages.js';
import { lastOutage } from '../../../engine/services/outages.js';
import type { Blame, FellTo } from '../../../judge/loss-group.js';
import { firstFaultMs } from './first-fault.js';
import { ownExitBefore } from './own-exit.js';

/** A worker that exits by itself this soon after a service's outage is taken to have exited because of it. */
const EXIT_FOLLOWS_WITHIN_MS = 1000;

const AFTER_OWN_EXIT: readonly FellTo[] = [
  'crash',
  'down',
  'starting',
  'restart-delay',
  'failed-start',
  'gave-up',
  'unrouted',
];

/** `ofWorker` is what the worker's own history would put the loss down to. */
export function serviceBlame(
  request: Request,
  generation: GenerationRecord | undefined,
  ofWorker: FellTo,
  history: History,
): Blame | undefined {
  if (history.services.size === 0) return undefined;
  const { sentMs, endedMs, status } = request;
  if (AFTER_OWN_EXIT.includes(ofWorker)) {
    const exit = ofWorker === 'crash' ? generation?.exit : ownExitBefore(endedMs, request.replica || 1, history);
    const outage = exit && outageBehindExit(exit, history);
    // A worker that cannot start without its service is down for as long as the service is.
    const lacksService = ofWorker === 'failed-start' || (ofWorker === 'starting' && status !== undefined);
    return outage ?? (lacksService ? lastOutage(history, sentMs, endedMs) : undefined);
  }
  // A status that the worker gave before any fault is not a fault's doing.
  if (history.firstRejectedMs(status) < firstFaultMs(history)) return undefined;

  const outage = lastOutage(history, sentMs, endedMs);
  if (ofWorker === 'none') return outage ?? unrecovered(request, history);
  if (ofWorker === 'run') {
    const service = lastUntil(commandsIn(history), endedMs)?.service;
    return service === undefined ? undefined : (outage ?? unrecovered(request, history) ?? { fellTo: 'run', service });
  }
  if (!outage || (ofWorker !== 'stop' && ofWorker !== 'grace-kill')) return undefined;
  // During a stop, a refusal is the worker's own, and so is a connection that it cut without waiting for the service.
  const signalMs = (generation && stopSignal(generation)?.atMs) ?? Infinity;
  if (status !== undefined)
    return isServerError(status) && (!isUnavailable(status) || (request.writtenMs ?? Infinity) < signalMs)
      ? outage
      : undefined;
  const waited = request.writtenMs !== undefined && outage.fellTo === 'service-freeze' && outage.toMs >= endedMs;
  return request.cause === 'timeout' || (waited && endedMs - signalMs > PROMPT_EXIT_MS) ? outage : undefined;
}

const commandsIn = memoise((history: History) => history.all('fault-fired').filter((fault) => fault.do === 'run'));

export function outageBehindExit({ atMs }: EventOf<'exited'>, history: History): Outage | undefined {
  return lastOutage(history, atMs - EXIT_FOLLOWS_WITHIN_MS, atMs);
}

/** The outage that had last ended when the request was sent. */
export const outageBefore = ({ sentMs }: Pick<Request, 'sentMs'>, history: History): Outage | undefined =>
  lastOutage(history, -Infinity, sentMs);

function unrecovered(request: Request, history: History): Blame | undefined {
  const outage = outageBefore(request, history);
  const recoveredMs = outage && recoveries(history).get(keyOf(outage, request))?.recoveredMs;
  return outage && request.sentMs < (recoveredMs ?? Infinity)
    ? { fellTo: 'service-back', service: outage.service }
    : undefined;
}

const keyOf = ({ fromMs }: Outage, { route, replica }: Request): string => `${fromMs} ${replica} ${route}`;

/** For each outage, replica and route. */
const recoveries = memoise((history: History) => {
  const all = new Map<string, { answers: number; recoveredMs?: number }>();
  for (const request of history.requests) {
    const outage = outageBefore(request, history);
    if (!outage || request.sentMs < outage.toMs) continue;
    const state = all.get(keyOf(outage, request)) ?? { answers: 0 };
    all.set(keyOf(outage, request), state);
    state.answers = request.outcome === 'answered' ? state.answers + 1 : 0;
    if (state.answers >= ANSWERS_TO_RECOVER) state.recoveredMs ??= request.sentMs;
  }
  return all;
});
