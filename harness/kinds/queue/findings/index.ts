import { batchRedelivered } from './batch-redelivered.js';
import { deadLetters } from './dead-letters.js';
import { messagesExpired } from './messages-expired.js';
import { staleKeys } from './stale-keys.js';

export const QUEUE_RULES = {
  'dead-letters': deadLetters,
  'messages-expired': messagesExpired,
  'stale-keys': staleKeys,
  'batch-redelivered': batchRedelivered,
};
