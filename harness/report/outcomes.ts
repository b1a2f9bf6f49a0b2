/** The outcomes of every kind of experiment, and how each is shown. */

import { isModel, type KindName, type MetricName, OUTCOMES_OF, type OutcomeOf } from '../experiment/names.js';
import type { Judgement } from '../experiment/result.js';
import type { WorldName } from '../history/events.js';
import type { Outcome } from '../history/request-table.js';
import { formatNumber } from '../primitives/format.js';

interface UnitWords {
  readonly noun: 'request' | 'item' | 'message' | 'run';
  /** The metric that counts them all. */
  readonly total: MetricName;
  /** What one is while it is being worked on. */
  readonly active: string;
}

export const UNIT_OF: Readonly<Record<KindName, UnitWords>> = {
  http: { noun: 'request', total: 'sent', active: 'in flight' },
  jobs: { noun: 'item', total: 'items', active: 'at work' },
  queue: { noun: 'message', total: 'messages', active: 'backlog' },
  schedule: { noun: 'run', total: 'runs', active: 'due' },
};

/** There are three colours and shapes: for what went well, what went wrong visibly, and what was lost. */
export const LOOK_OF: Readonly<Record<OutcomeOf, Outcome>> = {
  answered: 'answered',
  rejected: 'rejected',
  dropped: 'dropped',
  completed: 'answered',
  duplicated: 'rejected',
  failed: 'rejected',
  cancelled: 'rejected',
  stuck: 'dropped',
  lost: 'dropped',
  delivered: 'answered',
  deadLettered: 'rejected',
  expired: 'dropped',
  onTarget: 'answered',
  offTarget: 'rejected',
  skipped: 'dropped',
  missed: 'dropped',
};

/** As it reads in a sentence: `deadLettered` is "dead-lettered". */
export const wordFor = (outcome: string): string => outcome.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

/** Which world made a figure, or that a model did. */
export const sourceOf = ({ kind, world }: Pick<Judgement, 'kind' | 'world'>): WorldName | 'model' =>
  isModel(kind) ? 'model' : world;

export interface OutcomeCount {
  readonly outcome: OutcomeOf;
  readonly count: number;
}

/** How the run's units of work ended. Empty if it was not run. */
export function outcomeCounts({ kind = 'http', metrics }: Pick<Judgement, 'kind' | 'metrics'>): OutcomeCount[] {
  return OUTCOMES_OF[kind].flatMap((outcome) => {
    const count = metrics[outcome];
    return typeof count === 'number' ? [{ outcome, count }] : [];
  });
}

/** "20 answered, 4 dropped". */
export function describeOutcomes(result: Pick<Judgement, 'kind' | 'metrics'>): string {
  return outcomeCounts(result)
    .filter(({ count }) => count > 0)
    .map(({ outcome, count }) => `${formatNumber(count)} ${wordFor(outcome)}`)
    .join(', ');
}
