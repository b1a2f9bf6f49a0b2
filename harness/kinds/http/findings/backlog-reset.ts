import { countRequests, formatDuration } from '../../../core/primitives/format.js';
import { highest } from '../../../core/primitives/statistics.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { SETTLED_IN_MS, stopLosses } from './shared/stop-losses.js';

export const backlogReset: ProcessRule = {
  severity: 'error',
  title: 'Connections that were queued before the stop signal are reset when the listener closes',
  cause:
    'The worker takes fewer requests at once than it is sent, or was blocked, and closed its listener on those that waited.',
  fix: 'Give the worker enough concurrency that nothing waits in the backlog, or accept and serve what is queued before closing.',
  detail:
    `Found when requests that had waited unread for ${SETTLED_IN_MS} ms or more at the signal are then cut off. The kernel ` +
    'completes connections before the server accepts them, so to their clients they look like any other request.',
  fixIn: {
    gunicorn:
      'A sync worker takes one request at a time: add `--threads 8` or more workers, or a pre-stop wait that lets the queue empty.',
    Node: 'A blocked event loop accepts nothing. Move the synchronous work off it.',
    Go: 'net/http accepts at once unless a limiting listener holds it back. Limit concurrency inside the handler instead.',
  },
  recipeIn: ['Ruby'],
  needs: 'stop-signal',
  hides: { 'close-race': 'symptom' },

  margin(evidence) {
    const { request, signal, leadMs = 0 } = stopLosses(evidence).queued.first ?? {};
    return (
      request &&
      signal && {
        fromMs: signal.atMs - leadMs,
        toMs: signal.atMs,
        marginMs: leadMs,
        during: 'while a request was queued',
        workerOnly: true,
      }
    );
  },
  countedIn: ['dropped'],
  detect(evidence) {
    const lost = stopLosses(evidence).queued;
    const waited = formatDuration(highest(lost.map(({ leadMs }) => leadMs)) ?? 0);
    return (
      lost.first &&
      `${countRequests(lost.length)} had been queued, unread, for ${lost.length === 1 ? '' : 'up to '}${waited} when ${lost.first.signal.signal} came, and never got an answer.`
    );
  },
};
