import { capitalised, pluralise } from '../../../../core/primitives/format.js';
import type { Rule } from '../../../../judge/rule.js';
import { limitRanOut, type Margin } from '../../../../judge/waiting.js';
import type { Evidence } from '../../../shared/process/evidence.js';
import type { Interruption } from '../../events.js';
import type { BatchPlan } from '../../plan.js';
import type { RoundResult } from '../../results.js';

export interface BatchEvidence extends Evidence {
  readonly plan: BatchPlan;
  readonly rounds: readonly RoundResult[];
}

export type BatchRule = Rule<BatchEvidence>;

/** What was done in a round, as the start of a sentence. */
export function whatWasDone({ interrupt, supervisor }: BatchPlan, { moment }: Pick<RoundResult, 'moment'>): string {
  const done: Record<Interruption, string> = {
    kill: `the command was killed ${moment}, and run again`,
    stop: `the command got ${supervisor.stop.signal} ${moment}, and was run again`,
    overlap: `a second copy was started ${moment}`,
  };
  return capitalised(interrupt ? done[interrupt] : 'the command was run');
}

/** The first round with this outcome, in words, and how many there are. */
export function describeRounds(
  { plan, rounds }: BatchEvidence,
  outcome: RoundResult['outcome'],
  seen: (first: RoundResult) => string,
): string | undefined {
  const alike = rounds.filter((round) => round.outcome === outcome);
  const [first] = alike;
  const often = `The finding holds at ${alike.length} of ${pluralise(rounds.length, 'moment')}.`;
  return first && `${whatWasDone(plan, first)}. ${seen(first)}.${rounds.length > 1 ? ` ${often}` : ''}`;
}

export const describeDifferences = ({ differences }: RoundResult): string => `Then ${differences.join('; ')}`;

/** Only a hang rests on a time limit. */
export function marginOfHang({ rounds }: BatchEvidence): Margin | undefined {
  const first = rounds.find(({ failure }) => failure);
  return first?.hungSinceMs === undefined
    ? undefined
    : limitRanOut(first.hungSinceMs, first.atMs, 'before the time limit');
}
