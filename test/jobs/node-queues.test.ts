import t from 'tap';
import { needs } from '../support/programs.js';
import { findsInQueue, isCleanWhenMended } from '../support/queue-workers.js';

const FOUND = ['item-interrupted in stop-mid-item', 'stale-worker in freeze-mid-item'];
const VERDICTS = 'pass pass pass skipped pass fail';

t.test('BullMQ with no handler', needs('redis-server'), findsInQueue('bullmq', FOUND, VERDICTS));
t.test('BullMQ, mended', needs('redis-server'), isCleanWhenMended('bullmq'));
t.test('pg-boss with a stop that is not awaited', needs('psql'), findsInQueue('pg-boss', FOUND, VERDICTS));
t.test('pg-boss, mended', needs('psql'), isCleanWhenMended('pg-boss'));
