/** The findings about services that requests and items both show, each by evidence of its own. */

import type { History } from '../../../../core/history/history.js';
import { mapDefined } from '../../../../core/primitives/amounts.js';
import { outagesIn } from '../../../../engine/services/outages.js';
import type { Explanation } from '../../../../judge/rule.js';
import { limitRanOut, type Margin } from '../../../../judge/waiting.js';

export const NEVER_RECOVERS: Explanation = {
  severity: 'error',
  title: 'The worker still does not work well after a service is back',
  cause: 'The worker keeps a dead connection, or has given up connecting, or waits very long before it tries again.',
  fix: "Use a pool that drops a broken connection and opens a new one, and never stop trying. If a long wait is meant, raise the service's recovery.",
  detail:
    "Found when, a service's `recovery` after its return, a route or the login still fails, or the worker takes no item that waits, or " +
    'fails every item; or when a start that waited for the service never ends. What still fails at the end is given to a new worker. If that ' +
    'fails alike, the service has lost something, and the worker is not blamed.',
  fixIn: {
    Node: 'Use pg.Pool rather than one pg.Client, which never connects again. Have the retryStrategy of ioredis always return a delay.',
    Python: 'A psycopg connection never connects again: use psycopg_pool, or pool_pre_ping in SQLAlchemy.',
  },
};

export const sinceServiceWasBack = ({ history }: { readonly history: History }): Margin | undefined =>
  mapDefined(
    outagesIn(history).findLast(({ toMs }) => toMs < Infinity),
    ({ toMs }) => limitRanOut(toMs, history.endMs, 'after the service was back'),
  );

/** An item has no client that gives up. Time limits of 5 s are common, and must not pass for none. */
export const LEAST_HANG_MS = 6000;

export const HANGS_WITH_SERVICE: Explanation = {
  severity: 'warning',
  title: 'Work hangs for as long as a service is silent',
  cause: "The worker's calls to the service have no time limit, or a longer one than this run waited for.",
  fix: 'Set a timeout on connecting and on each call. When it runs out, drop that connection, and answer 503 or fail the item.',
  detail:
    'Found when a request times out, a service was stalled or frozen for nine tenths or more of its wait, and the worker was not still ' +
    `turning away the requests before it. Or when an item is under way for ${LEAST_HANG_MS / 1000} s of such a silence, longer than any other takes, and outlasts it.`,
  fixIn: {
    Node: "Set pg's query_timeout and connectionTimeoutMillis, ioredis's commandTimeout, or AbortSignal.timeout() on fetch. None has a default.",
    Go: 'Pass each call a context from context.WithTimeout.',
  },
  timingIndependent: true,
};
