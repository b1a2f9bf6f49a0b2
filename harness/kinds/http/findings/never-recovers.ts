import { statusName } from '../../../core/history/status.js';
import { mapDefined } from '../../../core/primitives/amounts.js';
import { countRequests, formatDuration } from '../../../core/primitives/format.js';
import { highest } from '../../../core/primitives/statistics.js';
import { outagesIn } from '../../../engine/services/outages.js';
import { limitRanOut } from '../../../judge/waiting.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { outageBefore } from '../../shared/process/service-blame.js';
import { describeFailures } from './shared/losses-before-faults.js';

/** One late failure may have another cause. */
const LEAST_LATE_LOSSES = 2;

export const neverRecovers: ProcessRule = {
  severity: 'error',
  title: 'Requests still fail well after a service is back',
  cause:
    'The worker keeps a dead connection, or is slow to connect again, or the service has lost state such as a session or a table.',
  fix: 'Use a pool that drops a broken connection and opens a new one, and set a timeout on connecting and on each query.',
  detail:
    "Found when a route has kept failing since a service's fault, for longer than that service's `recovery`. If the load ends " +
    'sooner, the failing request is sent again, uncounted, until it is answered or that time is over.',
  fixIn: { Node: 'Use pg.Pool rather than one pg.Client, which never connects again.' },
  margin: ({ history }) =>
    mapDefined(
      outagesIn(history).findLast(({ toMs }) => toMs < Infinity),
      ({ toMs }) => limitRanOut(toMs, history.endMs, 'after the service was back'),
    ),
  detect({ history, losses, plan }) {
    const lateBy = (sentMs: number): { service: string; afterMs: number } | undefined => {
      const outage = outageBefore({ sentMs }, history);
      const recoveryMs = plan.services.find(({ name }) => name === outage?.service)?.recoveryMs ?? Infinity;
      return outage && sentMs - outage.toMs >= recoveryMs
        ? { service: outage.service, afterMs: sentMs - outage.toMs }
        : undefined;
    };
    const since = losses.to('service-back');
    const late = since.filter(({ request }) => lateBy(request.sentMs) !== undefined);
    const probe = history.all('recovery-probed').at(-1);
    const ofProbe = probe && probe.result !== 'ok' ? lateBy(probe.sentMs) : undefined;
    const last =
      ofProbe ??
      (late.length >= LEAST_LATE_LOSSES ? lateBy(highest(late.map(({ request }) => request.sentMs)) ?? 0) : undefined);
    if (!last) return undefined;
    const counted =
      since.length > 0
        ? ` Since then, ${countRequests(since.length)} of the load had failed: ${describeFailures(since)}.`
        : '';
    return `Requests still failed ${formatDuration(last.afterMs)} after ${last.service} was back${ofProbe ? ` (${statusName(probe?.result)})` : ''}.${counted}`;
  },
};
