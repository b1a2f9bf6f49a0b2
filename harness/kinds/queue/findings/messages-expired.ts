import { formatDuration, pluralise } from '../../../core/primitives/format.js';
import { type QueueRule, share, wasOrWere } from './shared/evidence.js';

export const messagesExpired: QueueRule = {
  severity: 'error',
  title: 'Messages grew older than the retention, and the queue deleted them',
  cause: 'The consumer was down, or behind, for longer than queue.retention.',
  fix: 'Make the retention longer than the longest outage plus the time to work off its backlog, or keep a copy (workarounds.durableCopy).',
  detail:
    'An expired message leaves no dead letter and no error. Messages go on ageing while the backlog is worked off.',
  adviceFor: ({ plan }) =>
    plan.workarounds.durableCopy
      ? {
          fix: 'Make the retention longer than the longest outage plus the time to work off its backlog. A message that is restored from the copy can expire again.',
        }
      : undefined,
  countedIn: ['expired'],
  detect({ plan, metrics: { expired, messages, restored, missing } }) {
    if (!expired) return undefined;
    const waited = `${wasOrWere(expired)} still waiting after ${formatDuration(plan.queue.retentionMs)}.`;
    if (!restored) return `${share(expired, messages, 'message')} ${waited}`;
    // `messages` counts a restored message twice, so a share of it would mislead.
    const end = missing
      ? `${pluralise(missing, 'message was', 'messages were')} never applied`
      : 'every message was applied';
    return `${pluralise(expired, 'message')} ${waited} ${pluralise(restored, 'was', 'were')} restored from the copy and sent again. In the end, ${end}.`;
  },
};
