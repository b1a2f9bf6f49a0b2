import { group, mean, sum } from 'd3-array';
import { type EventOf, roundMs } from '../../core/history/events.js';
import type { History } from '../../core/history/history.js';
import { formatList, pluralise } from '../../core/primitives/format.js';
import { highest, toTenth } from '../../core/primitives/statistics.js';
import type { Assessment } from '../../judge/assessment.js';
import { diagnose } from '../../judge/diagnose.js';
import { modelAssessment } from '../shared/model/assessment.js';
import { measureRestarts } from '../shared/process/metrics.js';
import { QUEUE_RULES } from './findings/index.js';
import { backlogOf, type MessageResult, queueResults } from './message-results.js';
import type { QUEUE_METRICS, QueueMetrics } from './metrics.js';
import type { QueuePlan } from './plan.js';
import type { SITE_METRICS } from './schema.js';

type SiteMetrics = { readonly site: string } & Readonly<Record<(typeof SITE_METRICS)[number], number | null>>;

const neverApplied = ({ site, applied }: MessageResult): number => Number(site !== undefined && applied === 0);

export function assessQueue(plan: QueuePlan, history: History): Assessment {
  const results = queueResults(history);
  const { messages, firstCalls } = results;
  const sites = sitesOf(plan, history, messages);
  const count = (outcome: MessageResult['outcome']): number =>
    sum(messages, (message) => Number(message.outcome === outcome));
  const sent = (which: (event: EventOf<'messages-sent'>) => boolean | undefined): number =>
    sum(history.all('messages-sent'), (event) => (which(event) ? event.keys.length : 0));
  const weighted = (metricOf: (site: SiteMetrics) => number | null): number | null =>
    sites.some((site) => metricOf(site) === null)
      ? null
      : toTenth(
          sum(sites, (site) => Number(site.messages) * Number(metricOf(site))) / sum(sites, (site) => site.messages),
        );
  const { stateWrites = 0, bufferedKeys = 0, sequenceChecks = 0 } = history.all('store-closed')[0] ?? {};
  const { bufferWaitMs = 0 } = plan.workarounds;

  const metrics = {
    messages: messages.length - count(undefined),
    delivered: count('delivered'),
    deadLettered: count('deadLettered'),
    expired: count('expired'),
    missing: sum(messages, neverApplied),
    enqueueMs: weighted((site) => site.enqueueMs),
    returnMs: weighted((site) => site.returnMs),
    visibleMs: weighted((site) => site.visibleMs),
    transitMs: weighted(({ enqueueMs, visibleMs }) =>
      enqueueMs === null || visibleMs === null ? null : enqueueMs + visibleMs + bufferWaitMs,
    ),
    queuedMs: toTenth(
      mean(messages, ({ outcome, plannedMs, endedMs }) =>
        outcome === 'delivered' ? endedMs - plannedMs : undefined,
      ) ?? null,
    ),
    peakBacklog: highest(backlogOf(history).map(([, messages]) => messages)),
    consumerCalls: firstCalls.length,
    consumerStartMs: toTenth(sum(firstCalls, ({ beganMs, startedMs }) => startedMs - beganMs)),
    consumerMs: toTenth(sum(firstCalls, ({ beganMs, atMs }) => atMs - beganMs)),
    retryCalls: history.all('batch-ended').length - firstCalls.length,
    redelivered: sum(messages, ({ deliveries }) => Math.max(0, deliveries - 1)),
    duplicates: sum(messages, ({ applied }) => Math.max(0, applied - 1)),
    keys: results.keys,
    staleKeys: results.staleKeys.length,
    putBackWrites: sent((event) => 'again' in event && event.again === 'put-back'),
    copyWrites: sent(({ copied }) => copied),
    restored: sent((event) => 'again' in event && event.again === 'restored'),
    bufferedKeys,
    stateWrites,
    bufferWaitMs,
    sequenceChecks,
    ...measureRestarts(history),
  } satisfies Record<keyof typeof QUEUE_METRICS, unknown>;

  return modelAssessment({
    summary: summarise(metrics),
    metrics,
    sites,
    findings: history.ending?.reason === 'complete' ? diagnose(QUEUE_RULES, { plan, history, metrics }) : [],
    lossRecords: () =>
      messages
        .filter(({ outcome }) => outcome !== undefined && outcome !== 'delivered')
        .map(({ id, outcome, origin, key, site, deliveries, endedMs }) => ({
          id,
          outcome,
          origin,
          key,
          site,
          deliveries,
          endedMs,
        })),
  });
}

function sitesOf({ sites }: QueuePlan, history: History, messages: readonly MessageResult[]): SiteMetrics[] {
  const bySite = group(messages, ({ site }) => site);
  return sites.map(({ name: site, oneWayMs }) => {
    const accepted = history.all('messages-accepted').find((event) => event.site === site);
    const read = history.all('result-read').find((event) => event.site === site);
    const since = (event: { readonly atMs: number } | undefined, fromMs = 0): number | null =>
      event ? roundMs(event.atMs - fromMs) : null;
    return {
      site,
      oneWayMs,
      messages: bySite.get(site)?.length ?? 0,
      enqueueMs: since(accepted, accepted?.sentMs),
      returnMs: since(read, read?.askedMs),
      visibleMs: since(read, read?.writtenMs),
      missing: sum(bySite.get(site) ?? [], neverApplied),
    };
  });
}

function summarise({ messages, delivered, deadLettered, expired }: QueueMetrics): string {
  const parts = Object.entries({ delivered, 'dead-lettered': deadLettered, 'left to expire': expired }).flatMap(
    ([outcome, count]) => (count ? `${pluralise(count, 'was', 'were')} ${outcome}` : []),
  );
  return parts.length === 0
    ? 'No message ended.'
    : `In this model, of ${pluralise(messages ?? 0, 'message')}, ${formatList(parts)}.`;
}
