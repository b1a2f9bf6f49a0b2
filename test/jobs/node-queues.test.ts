import t from 'tap';
import { needs } from '../support/programs.js';
import { findsInQueue, isCleanWhenMended } from '../support/queue-workers.js';

const STALE = 'stale-worker in freeze-mid-item';

t.test(
  'BullMQ with no handler',
  needs('redis-server'),
  findsInQueue('bullmq', ['item-interrupted in stop-mid-item', STALE], 'pass pass pass skipped pass fail'),
);
t.test('BullMQ, mended', needs('redis-server'), isCleanWhenMended('bullmq'));
t.test(
  'pg-boss that exits after its stop',
  needs('psql'),
  findsInQueue('pg-boss', [STALE], 'pass pass pass pass pass fail'),
);
t.test('pg-boss, mended', needs('psql'), isCleanWhenMended('pg-boss'));
