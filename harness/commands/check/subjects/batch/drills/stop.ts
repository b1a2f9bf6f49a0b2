import { type BatchDrill, factsOfRounds, whyTooShort } from './shared/batch-drill.js';

/** A step is seen some milliseconds after it was taken, and the signal takes a few more. */
const SHORTEST_RUN_MS = 100;

export const stop: BatchDrill = {
  name: 'stop',
  group: 'stop',
  description: 'The stop signal part way, and then a rerun.',
  skipFor: (control) => whyTooShort(control, SHORTEST_RUN_MS),
  spec: () => ({ interrupt: 'stop' }),
  races: true,
  facts: factsOfRounds,
};
