import type { History } from '../../../history/history.js';
import type { Rule } from '../../../judge/rule.js';
import { formatDuration, formatNumber, pluralise } from '../../../primitives/format.js';
import type { Metrics } from '../../http/metrics.js';
import type { QueuePlan } from '../plan.js';

type QueueRule = Rule<{ readonly plan: QueuePlan; readonly history: History; readonly metrics: Metrics }>;

const share = (part: number, whole: number | null | undefined, noun: string): string =>
  `${formatNumber(part)} of ${pluralise(whole ?? 0, noun)} (${((100 * part) / (whole ?? 0)).toFixed(1)}%)`;

const deadLetters: QueueRule = {
  severity: 'warning',
  title: 'Messages used up their attempts',
  cause: 'They failed, or were in the batch of a consumer that crashed, more often than queue.attempts allows.',
  fix: 'Allow more attempts, or put dead letters back (workarounds.putBack), and alert on those that remain.',
  detail:
    'Check whether your queue counts attempts or retries: three retries are four attempts. A dead letter that is put back comes after newer messages of its key.',
  adviceFor: ({ plan }) =>
    plan.workarounds.putBack > 0
      ? { fix: 'Allow more attempts, and alert on the dead letters that remain after being put back.' }
      : undefined,
  detect: ({ plan, metrics: { deadLettered, messages, putBackWrites } }) =>
    deadLettered
      ? `${share(deadLettered, messages, 'message')} were given up after ${pluralise(plan.queue.attempts, 'attempt')}.${putBackWrites ? ` Putting them back took ${pluralise(putBackWrites, 'write')}.` : ''}`
      : undefined,
};

const messagesExpired: QueueRule = {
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
  detect: ({ plan, metrics: { expired, messages, restored } }) =>
    expired
      ? `${share(expired, messages, 'message')} were still waiting after ${formatDuration(plan.queue.retentionMs)}.${restored ? ` ${pluralise(restored, 'was', 'were')} restored from the copy.` : ''}`
      : undefined,
};

const staleKeys: QueueRule = {
  severity: 'error',
  title: 'Keys are left with a value that is not their newest',
  cause: 'An older message was applied after a newer one, or the newest never was.',
  fix: 'Apply a message only if its sequence number is the highest so far (workarounds.sequenceCheck). It needs no buffer and no wait.',
  detail:
    'Nothing fails, so nothing shows it. A reorder buffer is needed only where every message must be applied, in order.',
  adviceFor: ({ plan: { workarounds, queue }, metrics: { missing, duplicates, putBackWrites, restored } }) => {
    const inOrder = !queue.shuffle && !duplicates && !putBackWrites && !restored;
    return missing && (workarounds.sequenceCheck || workarounds.bufferWaitMs !== undefined || inOrder)
      ? {
          cause: "A key's newest message was never applied.",
          fix: 'Keep messages from expiring or ending as dead letters. No ordering can make up for a lost one.',
        }
      : undefined;
  },
  detect: ({ metrics: { staleKeys: stale, keys } }) =>
    stale ? `${share(stale, keys, 'key')} did not end on their newest message.` : undefined,
};

const batchRedelivered: QueueRule = {
  severity: 'warning',
  title: 'The consumer crashed in mid-batch, and the whole batch came again',
  cause:
    'A batch is acknowledged as one, so what was done before the crash is done again, and what was not reached loses an attempt.',
  fix: 'Make the work idempotent, and acknowledge each message by itself or take smaller batches.',
  detail:
    'A consumer that always dies before the end of a batch makes no progress, and turns healthy messages into dead letters.',
  detect({ history, metrics }) {
    const crashes = history.all('batch-ended').filter(({ crashed }) => crashed).length;
    const gaveUp = metrics.gaveUp ? ' Then the supervisor gave up.' : '';
    return crashes > 0
      ? `${pluralise(crashes, 'crash', 'crashes')} left a batch unacknowledged, and work was applied again ${pluralise(metrics.duplicates ?? 0, 'time')}.${gaveUp}`
      : undefined;
  },
};

export const QUEUE_RULES = {
  'dead-letters': deadLetters,
  'messages-expired': messagesExpired,
  'stale-keys': staleKeys,
  'batch-redelivered': batchRedelivered,
};
