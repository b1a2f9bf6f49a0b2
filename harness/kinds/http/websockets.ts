/** The messages and close codes of a run's WebSockets. */

import { max, rollup } from 'd3-array';
import { frozenMs } from '../../core/history/generation.js';
import type { History } from '../../core/history/history.js';
import { formatList, formatNumber, pluralise } from '../../core/primitives/format.js';
import { memoise } from '../../core/primitives/memoise.js';
import type { Span } from '../../core/primitives/span.js';
import { lastOutage } from '../../engine/services/outages.js';
import type { Metric, Metrics } from '../../judge/metric.js';
import type { ProcessPlan } from '../shared/process/plan.js';

/** A run has these only if its load has `messages`. */
export const MESSAGE_METRICS = {
  messagesSent: { label: { en: 'Messages sent', tr: 'Gönderilen mesaj' }, better: 'neither', varies: 'always' },
  messagesReplied: {
    label: { en: 'Messages replied to', tr: 'Yanıtlanan mesaj' },
    better: 'neither',
    varies: 'always',
  },
  messagesUnanswered: { label: { en: 'Messages unanswered', tr: 'Yanıtsız mesaj' }, better: 'lower', varies: 'always' },
} satisfies Record<string, Metric>;

export function messageMetrics({ load }: ProcessPlan, history: History): Metrics {
  if (!load.some(({ messages }) => messages)) return {};
  const [messagesSent, messagesReplied] = [history.all('message-sent').length, history.all('message-replied').length];
  // With no message sent, none unanswered would prove nothing.
  return {
    messagesSent,
    messagesReplied,
    messagesUnanswered: messagesSent > 0 ? messagesSent - messagesReplied : null,
  };
}

export const LEAST_SILENCE_MS = 400;

/** From a WebSocket's first message to its end. */
interface Silence extends Span {
  readonly waitedMs: number;
}

/** The WebSockets that had time for a reply and got none, the longest wait first. */
export const silentSockets = memoise((history: History): Silence[] => {
  const firstMs = (type: 'message-sent' | 'message-replied'): Map<number, number> =>
    rollup(
      history.all(type),
      ([first]) => first?.atMs ?? 0,
      ({ id }) => id,
    );
  const [sentMs, repliedMs] = [firstMs('message-sent'), firstMs('message-replied')];
  if (sentMs.size === repliedMs.size) return [];
  const slowestMs = max(repliedMs, ([id, atMs]) => atMs - (sentMs.get(id) ?? atMs)) ?? 0;
  return [...history.requests.filter(({ id }) => sentMs.has(id) && !repliedMs.has(id))]
    .flatMap((request) => {
      const [fromMs, toMs] = [sentMs.get(request.id) ?? 0, request.endedMs];
      const generation = history.generationOf(request);
      const waitedMs = toMs - fromMs - (generation ? frozenMs(generation, fromMs, toMs) : 0);
      const hadTime = waitedMs >= Math.max(LEAST_SILENCE_MS, 2 * slowestMs) && !lastOutage(history, fromMs, toMs);
      return hadTime ? { fromMs, toMs, waitedMs } : [];
    })
    .sort((a, b) => b.waitedMs - a.waitedMs);
});

/** A run with `messages` shows nothing about them unless one got a reply. A silence that was long enough is a finding. */
export function whyMessagesWereNotTried({ load }: ProcessPlan, history: History): string | undefined {
  if (!load.some(({ messages }) => messages) || history.all('message-replied').length > 0) return undefined;
  return silentSockets(history).length > 0
    ? undefined
    : 'no WebSocket message got a reply before its socket closed. Check the message and its reply, or let the fault come later';
}

/** "18 of 20 messages replied to", "closed with 1001". */
export function describeWebSockets(history: History): string[] {
  const sent = history.all('message-sent').length;
  const codes = [...new Set(history.all('websocket-closed').map(({ code }) => String(code)))];
  return [
    ...(sent > 0
      ? [`${formatNumber(history.all('message-replied').length)} of ${pluralise(sent, 'message')} replied to`]
      : []),
    ...(codes.length > 0 ? [`closed with ${formatList(codes)}`] : []),
  ];
}
