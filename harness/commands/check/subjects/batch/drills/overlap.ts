import { type BatchDrill, factsOfRounds, whyTooShort } from './shared/batch-drill.js';

export const overlap: BatchDrill = {
  name: 'overlap',
  group: 'running',
  description: 'Two copies at once, as when a scheduled run begins before the last has ended.',
  shows: ['overlap-differs', 'overlap-fails'],
  skipFor: whyTooShort,
  spec: () => ({ interrupt: 'overlap' }),
  races: true,
  facts: factsOfRounds,
};
