import { formatDuration, pluralise } from '../../../core/primitives/format.js';
import { type QueueRule, share } from './shared/evidence.js';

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
  detect: ({ plan, metrics: { expired, messages, restored } }) =>
    expired
      ? `${share(expired, messages, 'message')} were still waiting after ${formatDuration(plan.queue.retentionMs)}.${restored ? ` ${pluralise(restored, 'was', 'were')} restored from the copy.` : ''}`
      : undefined,
};
