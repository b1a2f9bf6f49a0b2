import { mapDefined } from '../../../core/primitives/amounts.js';
import { countRequests, formatDuration } from '../../../core/primitives/format.js';
import type { LazyList } from '../../../core/primitives/lazy-list.js';
import type { Evidence, ProcessRule } from '../../shared/process/evidence.js';
import { marginOfCut, type StopLoss, sparedOthers, stopLosses } from './shared/stop-losses.js';
import { surveysOf } from './shared/stop-surveys.js';

/** A process that is on its way out sleeps for an instant too, while it joins its threads. */
const LEAST_WAIT_MS = 15;

export const drainDeadlineTooShort: ProcessRule = {
  severity: 'error',
  title: 'The worker begins to drain, and exits before its requests are done',
  cause:
    'The worker has a deadline of its own that is shorter than its requests, or exits after its other clean-up without waiting for them.',
  fix: "Make the worker's own deadline longer than the slowest request and a little shorter than the grace, and check its unit.",
  detail:
    'Found when the worker was seen to wait with its listener closed and requests open, and then cut off all of them well ' +
    'before the grace ended. A longer grace will not help. It needs supervisor.stop.watch; without that, this is in-flight-lost.',
  fixIn: {
    Node: 'Look for a setTimeout() that calls process.exit() or closeAllConnections(). Its delay is in milliseconds.',
    gunicorn: 'Raise --graceful-timeout, which is in seconds.',
    uvicorn: 'Raise --timeout-graceful-shutdown, which is in seconds.',
    Go: 'Check the context that srv.Shutdown gets: a bare 30 is 30 nanoseconds.',
    Ruby: "Raise Puma's force_shutdown_after and worker_shutdown_timeout.",
    Java: "Raise Spring Boot's spring.lifecycle.timeout-per-shutdown-phase, with a unit as in 20s: a bare number is milliseconds. The delay of HttpServer.stop() is in seconds.",
  },
  margin: (evidence) => mapDefined(stopLosses(evidence).cut.first, marginOfCut),
  hides: { 'in-flight-lost': 'coarser', 'response-truncated': 'coarser', 'stream-lost-after-goaway': 'coarser' },
  needs: 'stop',
  countedIn: ['dropped'],

  adviceFor: (evidence) =>
    cutAtDeadline(evidence).length === 1
      ? {
          cause:
            "Only one request was left, so this may be a deadline of the worker's own, or that request's handler destroying its connection.",
        }
      : undefined,

  detect(evidence) {
    const cut = cutAtDeadline(evidence);
    if (!cut.first) return undefined;
    const { signal, request } = cut.first;
    return `The worker closed its listener and waited, then cut off ${countRequests(cut.length)} ${formatDuration(request.endedMs - signal.atMs)} after ${signal.signal}. The grace was ${formatDuration(evidence.plan.supervisor.stop.graceMs)}.`;
  },
};

function cutAtDeadline(evidence: Evidence): LazyList<StopLoss> {
  const { history } = evidence;
  const cut = stopLosses(evidence).cut.filter(({ stage }) => stage === 'read');
  if (!cut.first) return cut;
  const { generation, request } = cut.first;
  const waited = surveysOf(generation, history, 'stopping', request.endedMs - LEAST_WAIT_MS).some(({ processes }) =>
    processes.every(({ listening, idle }) => listening === false && idle),
  );
  const isDeadline = waited && !sparedOthers(cut.first, evidence);
  return cut.filter(() => isDeadline);
}
