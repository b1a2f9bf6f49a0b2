import { type BatchDrill, factsOfRounds, whyTooShort } from './shared/batch-drill.js';

export const stop: BatchDrill = {
  name: 'stop',
  group: 'stop',
  description: 'The stop signal part way, and then a rerun.',
  skipFor: whyTooShort,
  spec: () => ({ interrupt: 'stop' }),
  races: true,
  facts: factsOfRounds,
};
