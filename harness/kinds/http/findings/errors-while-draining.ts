import { isRefusal, isServerError, statusName } from '../../../core/history/status.js';
import { countRequests, formatList } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { SETTLED_IN_MS, type StopLoss, stopLosses } from './shared/stop-losses.js';

/** All 5xx count as one status, since a server that fails with no fault may give any of them. */
const classOf = (status: number | undefined): number | undefined => (isServerError(status) ? 500 : status);

export const errorsWhileDraining: ProcessRule = {
  severity: 'error',
  title: 'A request that the worker takes as it stops ends in an error',
  cause: 'The shutdown cancels open requests, or closes something that they still need, such as a database pool.',
  fix: 'Shut down in order: stop listening, wait for the open requests, and only then close what they use.',
  detail:
    'Found when a request that was read before the signal is rejected after it, or a later one gets a 5xx, and none was rejected like that with no ' +
    'fault. A 503 or a 429 for a request that arrives during the drain, or under 50 ms before it, is a proper refusal.',
  fixIn: {
    Node: 'Close pools in the callback of server.close(), or in an onClose hook in Fastify.',
    Python: 'Close pools in the shutdown half of the lifespan handler, not in a signal handler.',
    Go: "Close pools after srv.Shutdown has returned, and do not derive requests' contexts from the signal's.",
  },
  recipeIn: ['NestJS'],
  needs: 'stop-signal',
  timingIndependent: true,
  countedIn: ['rejected'],

  adviceFor: ({ history }) =>
    history.requests.some(({ outcome }) => outcome === 'answered')
      ? undefined
      : {
          cause: `${errorsWhileDraining.cause} No request of this run was answered, so they may also fail with no stop.`,
        },
  detect(evidence) {
    const withNoFault = new Set(evidence.losses.to('none').map(({ request }) => classOf(request.status)));
    const failed = stopLosses(evidence).all.filter(
      (loss) => loss.request.outcome === 'rejected' && !withNoFault.has(classOf(loss.request.status)) && isError(loss),
    );
    const statuses = formatList([...new Set(failed.map(({ request }) => statusName(request.status)))]);
    const when = failed.some((loss) => !wasRead(loss)) ? 'took before or after' : 'had read before';
    return (
      failed.first &&
      `${countRequests(failed.length)} that the worker ${when} ${failed.first.signal.signal} ended in ${statuses}.`
    );
  },
};

const wasRead = ({ stage }: StopLoss): boolean => stage === 'read' || stage === 'unknown';

function isError(loss: StopLoss): boolean {
  const { status } = loss.request;
  // A request read just before the signal may be refused, like a late arrival.
  if (isRefusal(status)) return wasRead(loss) && loss.leadMs >= SETTLED_IN_MS;
  return wasRead(loss) || isServerError(status);
}
