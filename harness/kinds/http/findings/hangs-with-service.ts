import type { History } from '../../../core/history/history.js';
import type { Request } from '../../../core/history/request-table.js';
import { between } from '../../../core/primitives/by-time.js';
import { countRequests, formatDuration } from '../../../core/primitives/format.js';
import { lastOutage } from '../../../engine/services/outages.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { HANGS_WITH_SERVICE } from '../../shared/process/services/explanations.js';

const LEAST_SILENT_SHARE = 0.9;

export const hangsWithService: ProcessRule = {
  ...HANGS_WITH_SERVICE,
  detect({ history, losses }) {
    const silent = losses.to('service-stall', 'service-freeze');
    const timedOut = silent.filter(({ request }) => timedOutInSilence(request, history));
    if (!timedOut.first) return undefined;
    const rejected = Array.from(
      silent.filter(({ request }) => !request.cause),
      ({ request: { route, sentMs, endedMs } }) => ({ route, sentMs, atMs: endedMs }),
    ).sort((a, b) => a.atMs - b.atMs);
    // A worker that takes few requests at a time has a queue, which moves only as fast as its time limit runs out.
    const wasQueued = ({ route, sentMs, endedMs }: Request): boolean => {
      const halfWayMs = (sentMs + endedMs) / 2;
      return between(rejected, halfWayMs, endedMs).some(
        (other) => other.route === route && other.sentMs <= sentMs && other.atMs > halfWayMs,
      );
    };
    const { request, service } = timedOut.find((loss) => !wasQueued(loss.request)) ?? {};
    return (
      request &&
      `${countRequests(timedOut.length)} got no response in ${formatDuration(request.endedMs - request.sentMs)}, while ${service} was silent.`
    );
  },
};

function timedOutInSilence({ cause, sentMs, endedMs }: Request, history: History): boolean {
  const { fromMs = Infinity, toMs = 0 } = lastOutage(history, sentMs, endedMs) ?? {};
  return cause === 'timeout' && toMs >= endedMs && endedMs - fromMs >= LEAST_SILENT_SHARE * (endedMs - sentMs);
}
