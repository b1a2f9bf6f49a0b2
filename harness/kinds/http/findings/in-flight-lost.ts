import { PROMPT_EXIT_MS } from '../../../core/history/generation.js';
import { countRequests } from '../../../core/primitives/format.js';
import { waitedMs } from '../../../judge/waiting.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { marginOfCut, SETTLED_IN_MS, type StopLoss, stopLosses } from './shared/stop-losses.js';
import { describeStop } from './shared/stops.js';

export const inFlightLost: ProcessRule = {
  severity: 'error',
  title: 'The worker exits on the stop signal with requests read and unanswered',
  cause: 'It does not drain: it has no handler for the signal, or the handler exits without waiting.',
  fix: 'On the signal, stop listening, finish the open requests, then exit. A longer grace will not help.',
  detail:
    'Found when requests that the worker had read are closed or reset after the stop signal, with no SIGKILL. The exit ' +
    'code proves nothing here: many servers that drop their requests exit with 0. A half-sent request that is closed does not count, since correct servers do that too.',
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

  // A worker that waits for a core is never seen asleep, which is how drain-deadline-too-short tells a short drain.
  adviceFor(evidence) {
    const { signal, request } = stopLosses(evidence).cut.first ?? {};
    return signal &&
      request &&
      waitedMs(evidence.history, { fromMs: signal.atMs, toMs: request.endedMs }) > SETTLED_IN_MS
      ? { cause: 'It does not drain, or gives up on a deadline of its own. The machine was too busy to tell which.' }
      : undefined;
  },
  countedIn: ['dropped'],

  detect(evidence) {
    const { cut, taken } = stopLosses(evidence);
    if (!taken.first) return undefined;
    const seen = `The worker ${describeStop(taken.first)}, leaving ${countRequests(taken.length)} that it had taken unanswered.`;
    const cameLater = ({ stage }: StopLoss): boolean => stage === undefined;
    const unseen = cut.filter(cameLater).length - taken.filter(cameLater).length;
    return unseen === 0
      ? seen
      : `${seen} It may also have taken ${countRequests(unseen)} sent after the signal and cut off.`;
  },
};
