import { formatDuration, pluralise } from '../../../core/primitives/format.js';
import { outagesIn } from '../../../engine/services/outages.js';
import { NEVER_RECOVERS, sinceServiceWasBack } from '../../shared/process/services/explanations.js';
import { startThatNeverEnded } from '../../shared/process/services/starts.js';
import { attemptSpans } from '../attempt-spans.js';
import { type ItemEvidence, type ItemRule, withOutcome } from './shared/evidence.js';

/** One late failure may have another cause. */
const LEAST_LATE_FAILURES = 2;

export const neverRecovers: ItemRule = {
  ...NEVER_RECOVERS,
  margin: sinceServiceWasBack,
  hides: { 'queue-blocked': 'coarser', 'item-lost': 'symptom', 'item-stuck': 'symptom', 'item-failed': 'symptom' },
  countedIn: ['lost', 'failed'],
  detect: (evidence) => startThatNeverEnded(evidence) ?? takesNoItem(evidence) ?? failsEveryItem(evidence),
};

function takesNoItem(evidence: ItemEvidence): string | undefined {
  const { history } = evidence;
  const outage = outagesIn(history).at(-1);
  if (!outage || history.all('new-worker-tried')[0]?.failsAlike !== false) return undefined;
  const idleMs = history.endMs - Math.max(outage.toMs, attemptSpans(history).at(-1)?.fromMs ?? 0);
  return `With ${outage.service} back, the worker was up and took no item for ${formatDuration(idleMs)}, while ${pluralise(withOutcome(evidence, 'lost').length, 'item')} waited. A new worker took one.`;
}

function failsEveryItem({ history, plan }: ItemEvidence): string | undefined {
  const outage = outagesIn(history).at(-1);
  const service = plan.services.find(({ name }) => name === outage?.service);
  if (!outage || !service) return undefined;
  const since = attemptSpans(history).filter(({ fromMs }) => fromMs >= outage.toMs);
  const late = since.filter(({ fromMs, end }) => end === 'failed' && fromMs - outage.toMs >= service.recoveryMs);
  const before = attemptSpans(history).filter(({ toMs }) => toMs <= outage.fromMs);
  const failedAnyway = before.length > 0 && before.every(({ end }) => end === 'failed');
  if (failedAnyway || late.length < LEAST_LATE_FAILURES || since.some(({ end }) => end === 'done')) return undefined;
  return `No item was done after ${service.name} was back. Items still failed ${formatDuration((late.at(-1)?.fromMs ?? 0) - outage.toMs)} later. Either the worker has not connected again, or ${service.name} has lost what the items need.`;
}
