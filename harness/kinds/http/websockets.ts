/** The messages and close codes of a run's WebSockets. */

import type { History } from '../../history/history.js';
import type { Metric, Metrics } from '../../judge/metric.js';
import { formatList, formatNumber, pluralise } from '../../primitives/format.js';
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
