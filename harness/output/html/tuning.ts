import { group } from 'd3-array';
import { formatList } from '../../core/primitives/format.js';
import { suiteIdOf } from '../../storage/store/stored-run.js';
import { type Content, markup } from '../timeline/markup.js';
import type { Card } from './run-view.js';

/** The goal and the answer of each `tune` on the page. */
export function tuningSections(cards: readonly Card[]): Content {
  const tunings = group(
    cards.filter(({ goal }) => goal),
    ({ result }) => suiteIdOf(result),
  );
  return [...tunings.values()].map((trials) => {
    const { goal = [], result } = trials[0] as Card;
    const tuning = trials.find((trial) => trial.result.tuning)?.result.tuning;
    const answer = tuning?.value
      ? markup`<p class="answer">${tuning.key}: <b>${tuning.value}</b></p><p>${tuning.certainty}</p>`
      : markup`<p class="answer">${tuning ? 'No value was found.' : 'These runs do not hold the answer.'}</p>`;
    return markup`<section class="search"><h2>Tuning</h2><div><p>Goal: the smallest ${Object.keys(result.values ?? {})} with ${formatList(goal)}.</p>${answer}</div></section>`;
  });
}
