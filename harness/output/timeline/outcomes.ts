/** The outcomes of every kind of experiment, and how each is shown. */

import type { WorldName } from '../../core/history/events.js';
import type { Outcome } from '../../core/history/request-table.js';
import { formatNumber } from '../../core/primitives/format.js';
import { isModel, kindNamed } from '../../kinds/experiment/names.js';
import type { Judgement } from '../../kinds/experiment/result.js';
import { wordFor } from './badges.js';

/** The source of a run's metrics: its world, or a model. */
export const sourceOf = ({ kind, world }: Pick<Judgement, 'kind' | 'world'>): WorldName | 'model' =>
  isModel(kind) ? 'model' : world;

export interface OutcomeCount {
  readonly outcome: string;
  readonly look: Outcome;
  readonly count: number;
}

/** The count of work items for each outcome. Empty if the experiment was not run. */
export function outcomeCounts({ kind, metrics }: Pick<Judgement, 'kind' | 'metrics'>): OutcomeCount[] {
  return Object.entries(kindNamed(kind).unit.outcomes).flatMap(([outcome, look]) => {
    const count = metrics[outcome];
    return typeof count === 'number' ? [{ outcome, look, count }] : [];
  });
}

/** "20 answered, 4 dropped". */
export function describeOutcomes(result: Pick<Judgement, 'kind' | 'metrics'>): string {
  return outcomeCounts(result)
    .filter(({ count }) => count > 0)
    .map(({ outcome, count }) => `${formatNumber(count)} ${wordFor(outcome)}`)
    .join(', ');
}
