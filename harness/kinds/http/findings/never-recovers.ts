import { statusName } from '../../../core/history/status.js';
import { countRequests, formatDuration } from '../../../core/primitives/format.js';
import { highest } from '../../../core/primitives/statistics.js';
import { outagesIn } from '../../../engine/services/outages.js';
import type { Evidence, ProcessRule } from '../../shared/process/evidence.js';
import { outageBefore } from '../../shared/process/service-blame.js';
import { NEVER_RECOVERS, sinceServiceWasBack } from '../../shared/process/services/explanations.js';
import { newWorkerFailsAlike } from '../../shared/process/services/recovery.js';
import { startThatNeverEnded } from '../../shared/process/services/starts.js';
import { describeFailures } from './shared/losses-before-faults.js';

/** One late failure may have another cause. */
const LEAST_LATE_LOSSES = 2;

export const neverRecovers: ProcessRule = {
  ...NEVER_RECOVERS,
  margin: sinceServiceWasBack,
  detect: (evidence) =>
    newWorkerFailsAlike(evidence.history)
      ? undefined
      : (startThatNeverEnded(evidence) ?? failingLogin(evidence) ?? failingRequests(evidence)),
};

function failingLogin({ history }: Evidence): string | undefined {
  const outage = outagesIn(history).at(-1);
  return outage && history.all('new-worker-began')[0]?.failing === 'login'
    ? `The login still failed ${formatDuration(history.endMs - outage.toMs)} after ${outage.service} was back. A new worker accepted it.`
    : undefined;
}

function failingRequests({ history, losses, plan }: Evidence): string | undefined {
  const lateBy = (sentMs: number, replica?: number): { service: string; afterMs: number } | undefined => {
    const outage = outageBefore({ sentMs }, history);
    const recoveryMs = plan.services.find(({ name }) => name === outage?.service)?.recoveryMs ?? Infinity;
    // A worker that had to start again has its time from then.
    const upMs = history.generationAt(sentMs, replica)?.upMs ?? 0;
    return outage && sentMs - Math.max(outage.toMs, upMs) >= recoveryMs
      ? { service: outage.service, afterMs: sentMs - outage.toMs }
      : undefined;
  };
  const since = losses.to('service-back');
  const late = since.filter(({ request }) => lateBy(request.sentMs, request.replica) !== undefined);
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
  const compared = history.all('new-worker-tried').length > 0 ? ' A new worker did not fail in that way.' : '';
  return `Requests still failed ${formatDuration(last.afterMs)} after ${last.service} was back${ofProbe ? ` (${statusName(probe?.result)})` : ''}.${counted}${compared}`;
}
