/** The small things that recur all over the page. Each has a shape or a word beside its colour. */
import type { OutcomeOf } from '../../experiment/names.js';
import type { Verdict } from '../../experiment/result.js';
import type { Finding } from '../../judge/rule.js';
import { type Markup, markup } from '../../timeline/markup.js';
import { outcomeSymbol } from '../../timeline/svg/symbols.js';
import type { DrawnItem } from '../../timeline/timeline.js';
import { LOOK_OF } from '../outcomes.js';

const SIGNS: Readonly<Record<Verdict, string>> = { pass: '✓', fail: '✕', error: '!', inconclusive: '?', skipped: '–' };

/** The requests behind a total: those that have all these fields. */
export type Filter = Partial<Pick<DrawnItem, 'outcome' | 'how' | 'stage' | 'why'>>;

export function verdictBadge(verdict: Verdict): Markup {
  return markup`<span class="verdict ${verdict}"><span aria-hidden="true">${SIGNS[verdict]}</span> ${verdict}</span>`;
}

export function findingChip({ code, severity }: Pick<Finding, 'code' | 'severity'>): Markup {
  return markup`<code class="chip ${severity}" title="${severity}">${code}</code>`;
}

export function outcomeIcon(outcome: OutcomeOf): Markup {
  return markup`<svg class="picture icon ${LOOK_OF[outcome]}" viewBox="-6 -6 12 12" aria-hidden="true">${outcomeSymbol(LOOK_OF[outcome], 0, 0, 4)}</svg>`;
}

/** A total that leads to the requests behind it. */
export function totalLink(cardId: string, filter: Filter, content: Markup, style = ''): Markup {
  return markup`<a class="${style}" href="#${cardId}" data-filter="${JSON.stringify(filter)}">${content}</a>`;
}

export const figure = (value: number | boolean | null | undefined): string =>
  typeof value === 'number' ? value.toLocaleString('en') : String(value ?? '–');
