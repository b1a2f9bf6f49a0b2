import type { InvariantResult } from '../../core/history/events.js';
import { sentence } from '../../core/primitives/format.js';
import type { Verdict } from '../../judge/verdict.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { type Content, markup } from '../timeline/markup.js';
import { verdictBadge } from './badges.js';

const LOOKS: Readonly<Record<InvariantResult, Verdict>> = { held: 'pass', broken: 'fail', unknown: 'inconclusive' };

export function invariantList({ invariants }: RunResult, cardId: string): Content {
  const rows = invariants?.map(
    ({ name, outcome, seen }) =>
      markup`<dt>${verdictBadge(LOOKS[outcome], outcome)}</dt><dd>${name}${seen && markup`<small>${sentence(seen)}</small>`}</dd>`,
  );
  return (
    rows && markup`<section class="invariants" id="${cardId}-invariants"><h4>Invariants</h4><dl>${rows}</dl></section>`
  );
}
