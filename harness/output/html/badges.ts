/** Badges, chips and links that the page's sections share. None relies on colour alone. */

import type { Outcome } from '../../core/history/request-table.js';
import { formatList } from '../../core/primitives/format.js';
import { type Difference, describeDifference } from '../../judge/baseline/compare.js';
import type { Finding } from '../../judge/rule.js';
import type { Verdict } from '../../judge/verdict.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { describeAcceptedBy } from '../text/accepted-errors.js';
import { drillLosses } from '../text/drill-losses.js';
import type { Filter } from '../timeline/badges.js';
import { type Markup, markup } from '../timeline/markup.js';

const SIGNS: Readonly<Record<Verdict, string>> = { pass: '✓', fail: '✕', error: '!', inconclusive: '?', skipped: '–' };

export function verdictBadge(verdict: Verdict, word: string = verdict): Markup {
  return markup`<span class="verdict ${verdict}"><span aria-hidden="true">${SIGNS[verdict]}</span> ${word}</span>`;
}

/** How a finding came to fail nothing, if it was ignored or accepted. */
export function describeExcuse({ code, acceptedBy }: Finding, { suite }: Pick<RunResult, 'suite'>): string {
  return suite?.ignored?.some((each) => each === code) ? 'ignored by --ignore' : describeAcceptedBy(acceptedBy);
}

export function findingChip(finding: Finding, result: RunResult): Markup {
  const excuse = describeExcuse(finding, result);
  return markup`<code class="chip ${excuse ? 'excused' : finding.severity}" title="${excuse || finding.severity}">${finding.code}${excuse && ` (${excuse.split(' ')[0]})`}</code>`;
}

/** A total that links to the requests that it counts. */
export function totalLink(cardId: string, filter: Filter, content: Markup, style = ''): Markup {
  return markup`<a class="${style}" href="#${cardId}" data-filter="${JSON.stringify(filter)}">${content}</a>`;
}

export function differenceText(difference: Difference): Markup {
  return markup`<b class="${difference.direction}">${difference.direction}</b> ${describeDifference(difference)}`;
}

/** A trial of `tune` that misses the goal is an answer and fails nothing, but it must not look like one that met it. */
export function runBadge({ verdict, metGoal }: RunResult): Markup {
  if (metGoal === undefined || (verdict !== 'pass' && verdict !== 'fail')) return verdictBadge(verdict);
  return metGoal ? verdictBadge('pass', 'met') : verdictBadge('fail', 'missed');
}

/** For a drill of `check` that passes with losses: why they fail nothing. */
export function allowedLosses(result: RunResult): string | undefined {
  const { suite, verdict, losses, findings } = result;
  if (suite?.command !== 'check' || verdict !== 'pass' || losses.length === 0) return undefined;
  return `The drill passes: ${formatList(drillLosses(result, findings, suite.ignored ?? []).map(({ text }) => text))}.`;
}

/** The style of a count. Losses that fail nothing are not red. */
export const shownAs = (result: RunResult, look: Outcome): string =>
  look !== 'answered' && allowedLosses(result) ? 'allowed' : look;
