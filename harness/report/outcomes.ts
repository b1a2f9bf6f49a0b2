import { OUTCOMES, type Outcome } from '../judge/ledger.js';
import type { Judgement } from '../judge/result.js';

export interface OutcomeCount {
  readonly outcome: Outcome;
  readonly count: number;
}

/** How the run's units of work ended. Empty if it was not run. */
export function outcomeCounts({ metrics }: Pick<Judgement, 'metrics'>): OutcomeCount[] {
  return OUTCOMES.flatMap((outcome) => {
    const count = metrics[outcome];
    return typeof count === 'number' ? [{ outcome, count }] : [];
  });
}

/** "20 answered, 4 dropped". */
export function describeOutcomes(result: Pick<Judgement, 'metrics'>): string {
  return outcomeCounts(result)
    .filter(({ count }) => count > 0)
    .map(({ outcome, count }) => `${count.toLocaleString('en')} ${outcome}`)
    .join(', ');
}
