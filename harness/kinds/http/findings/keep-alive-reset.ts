import { stopSignal } from '../../../core/history/generation.js';
import { pluralise } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';

/** A response that ended this soon after the signal may have been written before the worker heard of it. */
const HEARD_WITHIN_MS = 20;

export const keepAliveReset: ProcessRule = {
  severity: 'warning',
  title: 'While draining, the worker promises keep-alive and then closes the connection',
  cause:
    'The last responses do not say "Connection: close", so the client sends its next request into a closing socket.',
  fix: 'Send "Connection: close" with every response that begins after the stop signal.',
  detail:
    'Found when a response that began during the drain leaves its connection open, and the request that follows it at ' +
    'once is dropped. Many clients retry an idempotent request in that case. A POST becomes a 502.',
  fixIn: {
    Node: "On the signal, call res.setHeader('Connection', 'close') on each open response whose headers are unsent.",
    Go: 'srv.Shutdown does this. Before a wait of your own, call srv.SetKeepAlivesEnabled(false).',
    gunicorn:
      'gunicorn drops a Connection header that the application sets. With `--keep-alive 0` it closes after every response.',
    uvicorn:
      'The application learns of the stop only after the drain. With `--header Connection:close` every response has the header.',
  },
  recipeIn: ['Node', 'Next.js', 'NestJS', 'Python', 'uWSGI', 'Go', 'Java'],

  needs: 'stop',

  detect({ history, losses }) {
    const followUps = losses
      .to('stop', 'down')
      .filter(({ request }) => request.follows !== undefined && request.cause !== undefined);
    if (followUps.length === 0) return undefined;
    const followed = new Set(followUps.map(({ request }) => request.follows));
    const byId = new Map(
      history.requests.filter(({ id }) => followed.has(id)).map((request) => [request.id, request] as const),
    );
    const broken = followUps.filter(({ request, generation }) => {
      const promise = byId.get(request.follows ?? 0);
      const signalMs = (generation && stopSignal(generation)?.atMs) ?? Infinity;
      return (
        promise !== undefined &&
        history.stageOf(promise) !== 'responding' &&
        promise.endedMs - signalMs >= HEARD_WITHIN_MS
      );
    });
    return (
      broken.first &&
      `${pluralise(broken.length, 'response')} during the drain promised keep-alive, and the next request on ${broken.length === 1 ? 'that' : 'each such'} connection was dropped.`
    );
  },
};
