import { PROMPT_EXIT_MS, stoppedWhileFrozen } from '../../../core/history/generation.js';
import { countRequests, sentences } from '../../../core/primitives/format.js';
import { highest } from '../../../core/primitives/statistics.js';
import type { RequestPlan } from '../../../core/world/spec.js';
import type { Evidence, ProcessRule } from '../../shared/process/evidence.js';
import { marginOfCut, SETTLED_IN_MS, type StopLoss, sparedOthers, stopLosses } from './shared/stop-losses.js';
import { describeStop, endedInFailure } from './shared/stops.js';

const LEAST_STUCK_MS = 1000;

const FAILED = {
  cause:
    'The worker ended with a failure: it crashed during the stop, or gave up on a deadline of its own. Its last lines may say which.',
  fix: 'Fix the error in its last lines, if there is one. On the signal, finish the open requests before anything else is closed.',
};
const UPLOADS_CUT = {
  cause:
    'The worker does not drain, gives up on a short deadline of its own, or waits only for requests that have reached a handler.',
  fix: 'On the signal, stop listening, finish the open requests, then exit. Count a request as open from its head on.',
};
const SOME_CUT = {
  cause:
    'The worker finished other requests during the stop. Its shutdown closes some connections that are in use, one of its processes exits early, or those requests destroyed their own connections.',
  fix: "Look for what destroys a connection, in the shutdown and in the route's error handling. Close only idle ones.",
};
const STUCK = {
  cause:
    'The worker waited, and then gave up. Its other requests took a tenth of that time or less, so these were stuck: in their handler, or accepted as the listener closed and never served.',
  fix: 'Serve or close every connection that has been accepted, and give the calls that a handler makes a timeout.',
};
const CUT_LATER = {
  cause: 'The worker does not drain, or gives up on a short deadline of its own. Nothing seen tells which.',
  fix: 'On the signal, stop listening, finish the open requests, then exit. Any deadline must outlast the slowest request.',
};
const DIED = {
  cause:
    'The worker does not drain: it has no handler for the signal, or the handler raises the signal again without waiting for open requests.',
};

export const inFlightLost: ProcessRule = {
  severity: 'error',
  title: 'The worker stops with requests read and unanswered',
  cause: 'The worker does not drain: it has no handler for the signal, or the handler does not wait for open requests.',
  fix: 'On the signal, stop listening, finish the open requests, then exit. A longer grace will not help.',
  detail:
    'Found when requests that the worker had read are closed or reset after the stop signal, with no SIGKILL. The exit ' +
    'code proves nothing here: many servers that drop their requests exit with 0. An upload counts once its head has been read. Correct servers close a request whose head is incomplete.',
  fixIn: {
    Node: 'Do not call process.exit() until the server has closed.',
    Python: 'With asyncio, close the server in a signal handler and await the open tasks.',
    Go: 'Call srv.Shutdown(ctx) on the signal, and make main wait for it: ListenAndServe returns at once.',
    nginx: 'Stop it with SIGQUIT. SIGTERM and SIGINT are its fast shutdown.',
    gunicorn: 'gunicorn drains only on SIGTERM. SIGINT and SIGQUIT are its quick shutdown.',
    uvicorn: 'uvicorn drains on SIGTERM and SIGINT, unless the application replaces its handlers.',
  },
  recipeIn: ['Node', 'Next.js', 'NestJS', 'Python', 'uWSGI', 'Go', 'Ruby', 'Java'],

  needs: 'stop-signal',
  timingIndependent: true,
  // A worker that stayed for a while may have had a deadline of its own, which only the waiting made it miss.
  margin(evidence) {
    const cut = stopLosses(evidence).cut.first;
    if (!cut || cut.generation.exit?.signal === cut.signal.signal) return undefined;
    return cut.request.endedMs - cut.signal.atMs > PROMPT_EXIT_MS ? marginOfCut(cut) : undefined;
  },
  hides: {
    'no-goaway': 'symptom',
    'backlog-reset': 'symptom',
    'close-race': 'symptom',
    'response-truncated': 'symptom',
  },

  adviceFor(evidence) {
    const { first } = stopLosses(evidence).taken;
    if (!first) return undefined;
    const { generation, signal, request } = first;
    if (!generation.signalsFor?.grace && endedInFailure(first, evidence)) return FAILED;
    // A frozen stop hands the worker so many requests that it finishes some, whether or not it drains.
    if (!stoppedWhileFrozen(generation) && sparedOthers(first, evidence)) return SOME_CUT;
    if (uploadOf(first, evidence) && generation.exit?.code === 0) return UPLOADS_CUT;
    if (wasStuck(first, evidence)) return STUCK;
    // drain-deadline-too-short needs to see the worker asleep, which a busy machine can prevent.
    if (request.endedMs - signal.atMs > SETTLED_IN_MS) return CUT_LATER;
    return generation.exit?.signal === signal.signal ? DIED : undefined;
  },
  countedIn: ['dropped'],

  detect(evidence) {
    const { cut, taken } = stopLosses(evidence);
    if (!taken.first) return undefined;
    const upload = uploadOf(taken.first, evidence);
    const cameLater = ({ stage }: StopLoss): boolean => stage === undefined;
    const wasUnread = ({ stage }: StopLoss): boolean => stage === 'queued';
    const [later, unread] = [cameLater, wasUnread].map((is) => cut.filter(is).length - taken.filter(is).length);
    return sentences(
      `The worker ${describeStop(taken.first)}, leaving ${countRequests(taken.length)} that it had taken unanswered.`,
      upload &&
        `${taken.length === 1 ? 'It' : 'Each'} was a ${upload.method} to ${upload.path}, whose body was still arriving.`,
      later && `It may also have taken ${countRequests(later)} sent after the signal and cut off.`,
      unread && `It also cut off ${countRequests(unread)} that it had not read by the signal.`,
    );
  },
};

/** The request, if the client was holding back its body at the signal. */
function uploadOf({ request, generation }: StopLoss, { plan }: Evidence): RequestPlan | undefined {
  const sent = plan.load[request.phase]?.request;
  return sent?.holdBackMs !== undefined && sent.body && !stoppedWhileFrozen(generation) ? sent : undefined;
}

function wasStuck({ request, signal }: StopLoss, { history }: Evidence): boolean {
  const alike = history.requests.filter(
    ({ outcome, phase, route }) => outcome === 'answered' && phase === request.phase && route === request.route,
  );
  const slowestMs = highest(alike.map(({ sentMs, endedMs }) => endedMs - sentMs)) ?? Infinity;
  return request.endedMs - signal.atMs > Math.max(LEAST_STUCK_MS, 10 * slowestMs);
}
