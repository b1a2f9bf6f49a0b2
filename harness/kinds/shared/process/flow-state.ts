/** Decides whether a step was rejected because a fault took what its flow's earlier steps had made. */

import { wasRefused } from '../../../core/history/events.js';
import type { History } from '../../../core/history/history.js';
import type { Request } from '../../../core/history/request-table.js';
import { isRefusal, isServerError } from '../../../core/history/status.js';
import { firstFrom } from '../../../core/primitives/by-time.js';
import { memoise } from '../../../core/primitives/memoise.js';
import { highest } from '../../../core/primitives/statistics.js';
import { lastOutage } from '../../../engine/services/outages.js';
import type { FellTo } from '../../../judge/loss-group.js';
import { firstFaultMs } from './first-fault.js';

/** With one of these, the worker that rejected the step was running as usual. */
const WHILE_SERVING: readonly FellTo[] = ['none', 'service-back', 'run', 'signal', 'kill'];
const INTERNAL_ERROR = 500;
const SEVERAL = 2 ** 32 - 1;

/** By flow: when a step was first answered, and the number of the generation that answered its steps. */
const answeredSteps = memoise((history: History) => {
  const size = (highest(history.requests.map(({ flow = 0 }) => flow)) ?? 0) + 1;
  const [firstMs, generations] = [new Float64Array(size).fill(Infinity), new Uint32Array(size)];
  /** The flows and steps of attempts that failed, and that the worker may have acted on all the same. */
  const mayHaveActed = new Map<string, number>();
  for (const requests of [history.requests, history.retries])
    for (const request of requests) {
      const { flow, outcome, endedMs, route, cause, status } = request;
      if (flow === undefined) continue;
      if (outcome === 'answered') {
        const number = history.generationOf(request)?.number ?? 0;
        firstMs[flow] = Math.min(firstMs[flow] ?? Infinity, endedMs);
        generations[flow] = generations[flow] && generations[flow] !== number ? SEVERAL : number;
      } else if (!wasRefused(cause) && !isRefusal(status) && !mayHaveActed.has(`${flow} ${route}`))
        mayHaveActed.set(`${flow} ${route}`, request.id);
    }
  return { firstMs, generations, mayHaveActed };
});

/** Whether an earlier step of the request's flow was answered by another process than the request met. */
export function metAnotherWorker(request: Request, history: History): boolean {
  const earlier = request.flow && answeredSteps(history).generations[request.flow];
  return Boolean(earlier) && earlier !== history.generationOf(request)?.number;
}

function followsFault(request: Request, history: History): boolean {
  const { flow, endedMs } = request;
  if (flow === undefined) return false;
  const { firstMs, generations } = answeredSteps(history);
  const sinceMs = firstMs[flow] ?? Infinity;
  if (sinceMs > request.sentMs) return false;
  const exitMs = history.generations[(generations[flow] ?? 0) - 1]?.exit?.atMs ?? Infinity;
  if (metAnotherWorker(request, history)) return Math.min(firstFaultMs(history), exitMs) < endedMs;
  const faultMs = firstFrom(history.all('fault-fired'), sinceMs)?.atMs ?? Infinity;
  return faultMs < endedMs || lastOutage(history, sinceMs, endedMs) !== undefined;
}

/** The statuses of rejections with no fault between them and an earlier step. */
const ordinaryStatuses = memoise(
  (history: History) =>
    new Set(
      history.requests
        .filter((request) => request.outcome === 'rejected' && !followsFault(request, history))
        .map(({ status }) => status),
    ),
);

/** `fellTo` is what the rejection would be put down to outside a flow. */
export function lostItsState(request: Request, fellTo: FellTo, history: History): boolean {
  const { flow, route, id, outcome, status } = request;
  if (flow === undefined || outcome !== 'rejected' || isRefusal(status) || !WHILE_SERVING.includes(fellTo))
    return false;
  // After a service's fault, a dead connection gives a server error too.
  if (isServerError(status) && !(status === INTERNAL_ERROR && fellTo === 'none' && metAnotherWorker(request, history)))
    return false;
  // A repeated checkout may rightly find its cart gone.
  if ((answeredSteps(history).mayHaveActed.get(`${flow} ${route}`) ?? id) !== id) return false;
  return followsFault(request, history) && !ordinaryStatuses(history).has(status);
}
