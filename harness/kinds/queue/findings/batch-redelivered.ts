import { pluralise } from '../../../core/primitives/format.js';
import type { QueueRule } from './shared/evidence.js';

export const batchRedelivered: QueueRule = {
  severity: 'error',
  title: 'The consumer crashed in mid-batch, and the whole batch came again',
  cause:
    'A batch is acknowledged as one, so what was done before the crash is done again, and what was not reached loses an attempt.',
  fix: 'Make the work idempotent, and acknowledge each message by itself or take smaller batches.',
  detail:
    'A consumer that always dies before the end of a batch makes no progress, and turns healthy messages into dead letters. With no work repeated, only a warning.',
  countedIn: ['duplicates'],
  adviceFor: ({ metrics }) => (metrics.duplicates ? undefined : { severity: 'warning' }),
  detect({ history, metrics }) {
    const crashes = history.all('batch-ended').filter(({ crashed }) => crashed).length;
    const gaveUp = metrics.gaveUp ? ' Then the supervisor gave up.' : '';
    const repeated = metrics.duplicates
      ? `and work was applied again ${pluralise(metrics.duplicates, 'time')}`
      : 'but no work was applied again';
    return crashes > 0
      ? `${pluralise(crashes, 'crash', 'crashes')} left a batch unacknowledged, ${repeated}.${gaveUp}`
      : undefined;
  },
};
