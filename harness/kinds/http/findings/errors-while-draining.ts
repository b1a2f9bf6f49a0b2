import { isServerError, isUnavailable, statusName } from '../../../history/status.js';
import { countRequests, formatList } from '../../../primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import type { Loss } from '../../shared/process/losses.js';
import { lostAtStop, SETTLED_IN_MS } from './shared/stop-evidence.js';

export const errorsWhileDraining: ProcessRule = {
  severity: 'error',
  title: 'Work that began before the stop signal ends in a server error',
  cause: 'The shutdown closes something that open requests still need, such as a database pool, or cancels their work.',
  fix: 'Shut down in order: stop listening, wait for the open requests, and only then close what they use.',
  detail:
    'Found when requests that were read before the signal get a 5xx after it, and none got one earlier. A 503 for a ' +
    'request that arrives during the drain is a proper refusal, and does not count.',
  fixIn: {
    Node: 'Close pools in the callback of server.close(), or in an onClose hook in Fastify.',
    Python: 'Close pools in the shutdown half of the lifespan handler, not in a signal handler.',
    Go: "Close pools after srv.Shutdown has returned, and do not derive requests' contexts from the signal's.",
  },
  recipeIn: ['NestJS'],
  needs: 'stop-signal',
  timingIndependent: true,

  detect(evidence) {
    const isError = ({ request }: Loss): boolean => isServerError(request.status);
    if (evidence.losses.to('none').some(isError)) return undefined;
    const failed = lostAtStop(evidence).filter(
      (loss) =>
        isError(loss) &&
        (loss.stage === 'read' || loss.stage === 'unknown') &&
        // A request read just before the signal may be refused with 503, like a late arrival.
        (!isUnavailable(loss.request.status) || loss.leadMs >= SETTLED_IN_MS),
    );
    const statuses = formatList([...new Set(failed.map(({ request }) => statusName(request.status)))]);
    return (
      failed.first &&
      `${countRequests(failed.length)} that the worker had read before ${failed.first.signal.signal} ended in ${statuses}.`
    );
  },
};
