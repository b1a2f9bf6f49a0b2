import type { History } from '../../../../../../core/history/history.js';
import { pluralise } from '../../../../../../core/primitives/format.js';
import type { Interruption } from '../../../../../../kinds/batch/events.js';
import { roundResults } from '../../../../../../kinds/batch/results.js';
import type { Run } from '../../../../../run/attempt.js';
import type { Drill } from '../../../../drill.js';
import type { BatchTarget } from '../../batch-target.js';

export interface BatchSpec {
  readonly interrupt?: Interruption;
}

export type BatchDrill = Drill<BatchTarget, object, BatchSpec>;

/** Of the third run. The first is slowed by the recording of its steps, and the second may have nothing to do. */
export const cleanLengthMs = (control: History): number | undefined =>
  control.generations.flatMap(({ spawnedMs, exit }) => (exit ? exit.atMs - spawnedMs : []))[2];

/** For a drill that must act while the command really runs. */
export function whyTooShort(control: History, shortestMs: number): string | undefined {
  return (cleanLengthMs(control) ?? Infinity) < shortestMs
    ? `a clean run is over within ${shortestMs} ms, too soon to meet it at work. Give the command more input`
    : undefined;
}

export function factsOfRounds({ history }: Run): string[] {
  const rounds = roundResults(history);
  const held = rounds.filter(({ outcome }) => outcome === 'held').length;
  const { leftovers = [], doubts = [] } = history.all('compared')[0] ?? {};
  if (rounds.length === 0) return [];
  const moments = pluralise(rounds.length, rounds.some(({ byTime }) => byTime) ? 'moment' : 'step');
  return [
    held === rounds.length ? `same result at ${moments}` : `same result at ${held} of ${moments}`,
    ...doubts.map((seen) => `but ${seen} (wrong only if that is a total)`),
    ...(leftovers.length > 0 ? [`leaves ${leftovers[0]}${leftovers.length > 1 ? ' and others' : ''} behind`] : []),
  ];
}
