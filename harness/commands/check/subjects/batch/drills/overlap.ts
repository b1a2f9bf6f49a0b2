import { type BatchDrill, factsOfRounds, whyTooShort } from './shared/batch-drill.js';

/** Starting the second copy takes some milliseconds. */
const SHORTEST_RUN_MS = 30;

export const overlap: BatchDrill = {
  name: 'overlap',
  group: 'running',
  description: 'Two copies at once, as when a scheduled run begins before the last has ended.',
  shows: ['overlap-differs', 'overlap-fails'],
  skipFor: (control) => whyTooShort(control, SHORTEST_RUN_MS),
  spec: () => ({ interrupt: 'overlap' }),
  races: true,
  facts: factsOfRounds,
};
