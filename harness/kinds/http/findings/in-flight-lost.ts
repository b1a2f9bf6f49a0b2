import { countRequests } from '../../../primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { describeStop, lostAtStop, SETTLED_IN_MS, type StopLoss, wasCut } from './shared/stop-evidence.js';

export const inFlightLost: ProcessRule = {
  severity: 'error',
  title: 'The worker exits on the stop signal with requests read and unanswered',
  cause: 'It does not drain: it has no handler for the signal, or the handler exits without waiting.',
  fix: 'On the signal, stop listening, finish the open requests, then exit. A longer grace will not help.',
  detail:
    'Found when requests that the worker had read are closed or reset after the stop signal, with no SIGKILL. The exit ' +
    'code proves nothing here: many servers that drop their requests exit with 0.',
  fixIn: {
    Node: "process.on('SIGTERM', () => server.close()), or app.close() in Fastify. Do not call process.exit() until it has finished.",
    Python:
      'Run under gunicorn or uvicorn, which drain. With asyncio, close the server in a signal handler and await the open tasks.',
    Go: 'Call srv.Shutdown(ctx) on the signal, and make main wait for it: ListenAndServe returns at once.',
    nginx: 'Stop it with SIGQUIT. SIGTERM is its fast shutdown.',
  },

  needs: 'stop-signal',
  timingIndependent: true,
  explains: ['backlog-reset', 'close-race', 'response-truncated'],

  detect(evidence) {
    const lost = lostAtStop(evidence).filter((loss) => wasCut(loss) && wasTaken(loss));
    return (
      lost.first &&
      `The worker ${describeStop(lost.first)}, leaving ${countRequests(lost.length)} that it had taken unanswered.`
    );
  },
};

function wasTaken({ stage, request, leadMs, generation: { exit }, signal }: StopLoss): boolean {
  if (stage === 'read') return true;
  if (stage === 'unknown') return leadMs >= SETTLED_IN_MS;
  // Half sent. Correct servers may close such a request too, but they do not die of the signal on the spot.
  if (stage === 'unsent' && leadMs >= SETTLED_IN_MS)
    return exit?.signal === signal.signal && exit.atMs - signal.atMs < SETTLED_IN_MS;
  // The request came after the signal. The kernel resets a socket with unread bytes, so a clean close shows that it was read.
  return (
    stage === undefined &&
    request.cause === 'closed' &&
    request.endedMs - (request.writtenMs ?? Infinity) >= 2 * SETTLED_IN_MS
  );
}
