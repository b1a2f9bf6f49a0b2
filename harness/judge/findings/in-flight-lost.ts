import { describeExit, stopSignal } from '../life.js';
import { requests, time } from '../wording.js';
import type { Rule } from './rule.js';

export const inFlightLost: Rule = {
  severity: 'error',
  title: 'The worker exits on the stop signal with requests read and unanswered',
  cause: 'It does not drain: it has no handler for the signal, or the handler exits without waiting.',
  fix: 'On the signal, stop listening, finish the open requests, then exit. A longer grace will not help.',
  detail:
    'Found when requests that the worker had read before the signal are closed or reset, with no SIGKILL. The exit ' +
    'code proves nothing here: many servers that drop their requests exit with 0.',
  fixIn: {
    Node: "process.on('SIGTERM', () => server.close()), or app.close() in Fastify. Do not call process.exit() until it has finished.",
    Python:
      'Run under gunicorn or uvicorn, which drain. With asyncio, close the server in a signal handler and await the open tasks.',
    Go: 'Call srv.Shutdown(ctx) on the signal, and make main wait for it: ListenAndServe returns at once.',
    nginx: 'Stop it with SIGQUIT. SIGTERM is its fast shutdown.',
  },

  detect({ losses }) {
    const lost = losses.filter(
      ({ fellTo, stage, request: { cause } }) =>
        fellTo === 'stop' && (stage === 'read' || stage === 'unknown') && (cause === 'closed' || cause === 'reset'),
    );
    const life = lost[0]?.life;
    const signal = life && stopSignal(life);
    if (!life?.exit || !signal) return undefined;
    return `The worker ${describeExit(life.exit)} ${time(life.exit.atMs - signal.atMs)} after ${signal.signal}, leaving ${requests(lost.length)} unanswered. It never drained.`;
  },
};
