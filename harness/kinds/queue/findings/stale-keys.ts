import { type QueueRule, share } from './shared/evidence.js';

export const staleKeys: QueueRule = {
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
  countedIn: ['staleKeys'],
  detect: ({ metrics: { staleKeys: stale, keys } }) =>
    stale ? `${share(stale, keys, 'key')} did not end on ${stale === 1 ? 'its' : 'their'} newest message.` : undefined,
};
