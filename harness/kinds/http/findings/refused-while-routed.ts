import { formatDuration, requestsWere } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';

export const refusedWhileRouted: ProcessRule = {
  severity: 'error',
  title: 'The worker stops listening while a balancer is still sending to it',
  cause: 'The balancer learns of the stop some time after it begins, and the worker closes its listener sooner.',
  fix: 'Go on serving for longer than the routing lag before closing: with a pre-stop wait, or a wait in the handler.',
  detail:
    'Found only where supervisor.routingLag is set, when connections made within that time of the start of a stop are ' +
    'refused. In Kubernetes the endpoint is withdrawn in parallel with the stop, not before it; a preStop sleep covers ' +
    'the gap, and counts against the grace.',
  fixIn: {
    Node: "process.on('{signal}', () => setTimeout(() => server.close(), lagMs)), failing the readiness route meanwhile.",
    Python: 'gunicorn and uvicorn close at once, so put the wait before the signal, in a pre-stop hook.',
    Go: 'Fail the readiness route, time.Sleep for the lag, then call srv.Shutdown.',
  },
  needs: 'stop',
  // Waiting can only make a worker close its listener later.
  timingIndependent: true,
  hides: { 'close-race': 'symptom' },

  adviceFor: ({ plan }) =>
    plan.supervisor.stop.preStop && {
      fix: 'The pre-stop hook ends too soon. Make it last longer than the routing lag.',
    },
  countedIn: ['dropped'],
  detect({ losses, plan }) {
    const { routingLagMs = 0 } = plan.supervisor;
    if (routingLagMs === 0) return undefined;
    const lateMs = losses.all
      .filter(({ request }) => request.cause === 'refused')
      .map(({ request, generation }) => request.sentMs - (generation?.stopping?.atMs ?? Infinity))
      .filter((intoStopMs) => intoStopMs >= 0 && intoStopMs < routingLagMs);
    if (lateMs.first === undefined) return undefined;
    return `${requestsWere(lateMs.length)} refused within the routing lag of ${formatDuration(routingLagMs)}, ${lateMs.length === 1 ? '' : 'the first '}${formatDuration(lateMs.first)} into the stop.`;
  },
};
