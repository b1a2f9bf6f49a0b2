import t from 'tap';
import { needs } from '../support/programs.js';
import { findsInQueue, isCleanWhenMended } from '../support/queue-workers.js';

const FOUND = ['item-lost in stop-at-fetch', 'item-stuck in crash-mid-item'];
const VERDICTS = 'pass pass fail pass fail skipped';

t.test('Celery at its defaults', needs('celery'), findsInQueue('celery', FOUND, VERDICTS));
t.test('Celery, mended', needs('celery'), isCleanWhenMended('celery'));
t.test('RQ at its defaults', needs('rq'), findsInQueue('rq', FOUND, VERDICTS));
