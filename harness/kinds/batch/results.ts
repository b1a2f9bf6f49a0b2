import type { EventOf } from '../../core/history/events.js';
import type { History } from '../../core/history/history.js';
import type { BATCH_OUTCOMES } from './metrics.js';

export type RoundResult = EventOf<'round-ended'> & {
  readonly differences: readonly string[];
  readonly outcome: keyof typeof BATCH_OUTCOMES;
};

/** The rounds that met the command at work. Until they have been compared, only a failure says anything. */
export function roundResults(history: History): RoundResult[] {
  const isCompared = history.all('compared').length > 0;
  return history.all('round-ended').flatMap((ended): RoundResult | [] => {
    if (!ended.met || !(isCompared || ended.failure)) return [];
    const differences = history.all('round-differed').find(({ round }) => round === ended.round)?.differences ?? [];
    const outcome = ended.failure ? 'failed' : differences.length > 0 ? 'differed' : 'held';
    return { ...ended, differences, outcome };
  });
}

/** The runs of the command whose output may say what went wrong. */
export function exitsOfNote(history: History): number[] {
  const failed = roundResults(history).filter(({ failure }) => failure);
  return [...history.all('batch-abandoned'), ...failed.slice(0, 1)].flatMap(({ generation }) => generation ?? []);
}
