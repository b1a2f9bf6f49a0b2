import { countRequests, formatDuration } from '../../../core/primitives/format.js';
import { lastOutage } from '../../../engine/services/outages.js';
import type { ProcessRule } from '../../shared/process/evidence.js';

const LEAST_SILENT_SHARE = 0.9;

export const hangsWithService: ProcessRule = {
  severity: 'warning',
  title: 'Requests hang for as long as a service is silent',
  cause: "The worker's calls to the service have no time limit, or one that is longer than its own clients wait.",
  fix: 'Set a timeout on connecting and on each call, answer 503 when it runs out, and drop that connection.',
  detail: 'Found when a request times out, and a service was stalled or frozen for nine tenths or more of its wait.',
  fixIn: {
    Node: "Set pg's query_timeout, ioredis's commandTimeout, or AbortSignal.timeout() on fetch. None has a default.",
  },
  timingIndependent: true,
  detect({ history, losses }) {
    const hung = losses.to('service-stall', 'service-freeze').filter(({ request: { cause, sentMs, endedMs } }) => {
      const { fromMs = Infinity, toMs = 0 } = lastOutage(history, sentMs, endedMs) ?? {};
      return cause === 'timeout' && toMs >= endedMs && endedMs - fromMs >= LEAST_SILENT_SHARE * (endedMs - sentMs);
    });
    const { request, service } = hung.first ?? {};
    return (
      request &&
      `${countRequests(hung.length)} got no response in ${formatDuration(request.endedMs - request.sentMs)}, while ${service} was silent.`
    );
  },
};
