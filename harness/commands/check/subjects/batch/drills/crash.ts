import { momentsNotTried } from '../../../../../kinds/batch/notices.js';
import { type BatchDrill, factsOfRounds } from './shared/batch-drill.js';

export const crash: BatchDrill = {
  name: 'crash',
  group: 'crash',
  description: 'SIGKILL part way, and then a rerun.',
  spec: () => ({ interrupt: 'kill' }),
  notTried: momentsNotTried,
  couldShow: (_, history) => history.all('round-ended').every(({ byTime }) => !byTime),
  facts: factsOfRounds,
};
