import { mapDefined } from '../../../core/primitives/amounts.js';
import { countRequests, formatDuration } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { marginOfCut, stopLosses } from './shared/stop-losses.js';
import { surveysOf } from './shared/stop-surveys.js';

/** A process that is on its way out sleeps for an instant too, while it joins its threads. */
const LEAST_WAIT_MS = 15;

export const drainDeadlineTooShort: ProcessRule = {
  severity: 'error',
  title: 'The worker begins to drain, and exits before its requests are done',
  cause:
    'It has a deadline of its own that is shorter than its requests, or it exits after its other clean-up without waiting for them.',
  fix: "Make the worker's own deadline longer than the slowest request and a little shorter than the grace, and check its unit.",
  detail:
    'Found when the worker was seen to wait with its listener closed and requests open, and then cut them off well ' +
    'before the grace ended. A longer grace will not help. It needs supervisor.stop.watch; without that, this is in-flight-lost.',
  fixIn: {
    Node: 'Look for a setTimeout() that calls process.exit() or closeAllConnections(). Its delay is in milliseconds.',
    gunicorn: 'Raise --graceful-timeout, which is in seconds.',
    uvicorn: 'Raise --timeout-graceful-shutdown, which is in seconds.',
    uWSGI: 'Raise worker-reload-mercy, which is in seconds.',
    Go: 'Check the context that srv.Shutdown gets: a bare 30 is 30 nanoseconds.',
    Ruby: "Raise Puma's force_shutdown_after and worker_shutdown_timeout.",
    Java: "Raise Spring Boot's spring.lifecycle.timeout-per-shutdown-phase, with a unit as in 20s: a bare number is milliseconds. The delay of HttpServer.stop() is in seconds.",
  },
  margin: (evidence) => mapDefined(stopLosses(evidence).cut.first, marginOfCut),
  hides: { 'in-flight-lost': 'coarser', 'response-truncated': 'coarser', 'stream-lost-after-goaway': 'coarser' },
  needs: 'stop',
  countedIn: ['dropped'],

  detect(evidence) {
    const { history } = evidence;
    const cut = stopLosses(evidence).cut.filter(({ stage }) => stage === 'read');
    if (!cut.first) return undefined;
    const { generation, signal, request } = cut.first;
    const waited = surveysOf(generation, history, 'stopping', request.endedMs - LEAST_WAIT_MS).some(({ processes }) =>
      processes.every(({ listening, idle }) => listening === false && idle),
    );
    return waited
      ? `The worker closed its listener and waited, then cut off ${countRequests(cut.length)} ${formatDuration(request.endedMs - signal.atMs)} after ${signal.signal}. The grace was ${formatDuration(evidence.plan.supervisor.stop.graceMs)}.`
      : undefined;
  },
};
