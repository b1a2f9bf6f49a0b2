import type { History } from '../../../core/history/history.js';
import type { Request } from '../../../core/history/request-table.js';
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
    const rejected = timedOut.first ? [...silent.map(({ request }) => request).filter(({ cause }) => !cause)] : [];
    // A worker that takes few requests at a time has a queue, which moves only as fast as its time limit runs out.
    const wasQueued = ({ route, sentMs, endedMs }: Request): boolean =>
      rejected.some(
        (other) =>
          other.route === route &&
          other.sentMs <= sentMs &&
          other.endedMs > (sentMs + endedMs) / 2 &&
          other.endedMs <= endedMs,
      );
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
