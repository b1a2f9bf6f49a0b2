/** Badges, chips and links that the page's sections share. None relies on colour alone. */

import { type Difference, describeDifference } from '../../judge/baseline/compare.js';
import type { Verdict } from '../../judge/overall.js';
import type { Finding } from '../../judge/rule.js';
import type { Filter } from '../../timeline/badges.js';
import { type Markup, markup } from '../../timeline/markup.js';

const SIGNS: Readonly<Record<Verdict, string>> = { pass: '✓', fail: '✕', error: '!', inconclusive: '?', skipped: '–' };

export function verdictBadge(verdict: Verdict): Markup {
  return markup`<span class="verdict ${verdict}"><span aria-hidden="true">${SIGNS[verdict]}</span> ${verdict}</span>`;
}

export function findingChip({ code, severity }: Pick<Finding, 'code' | 'severity'>): Markup {
  return markup`<code class="chip ${severity}" title="${severity}">${code}</code>`;
}

/** A total that links to the requests that it counts. */
export function totalLink(cardId: string, filter: Filter, content: Markup, style = ''): Markup {
  return markup`<a class="${style}" href="#${cardId}" data-filter="${JSON.stringify(filter)}">${content}</a>`;
}

export function differenceText(difference: Difference): Markup {
  return markup`<b class="${difference.direction}">${difference.direction}</b> ${describeDifference(difference)}`;
}
