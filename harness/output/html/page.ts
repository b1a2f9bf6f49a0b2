/** The report as one self-contained HTML file. */

import { formatList, pluralise, sentence } from '../../core/primitives/format.js';
import { worstFirst } from '../../judge/verdict.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { isExploring } from '../../storage/store/stored-run.js';
import { styleSheet } from '../text/style-sheet.js';
import { describeOrigin, describeVerdicts, type SuiteSummary, shortTime, titleOf } from '../text/suite-summary.js';
import { type Content, Markup, markup } from '../timeline/markup.js';
import { whatDiffers } from '../timeline/setting-differences.js';
import { verdictBadge } from './badges.js';
import { runCard } from './card.js';
import { bundled, headFor } from './embed.js';
import { findingsSection } from './findings.js';
import { huntSection } from './hunt.js';
import { overview } from './overview.js';
import type { Card, RunView } from './run-view.js';
import { trendsSection } from './trends.js';
import { tuningSections } from './tuning.js';

const MOST_OPEN_CARDS = 3;

export function htmlPage(summary: SuiteSummary, views: readonly RunView[]): string {
  const cards = inReadingOrder(views).map((view, index): Card => ({ ...view, id: `run-${index + 1}` }));
  const title = headline(cards.map(({ result }) => result));
  const newest = summary.runs.toSorted((a, b) => a.startedAt.localeCompare(b.startedAt)).at(-1);
  const facts = [
    cards.length > 0 && cards.every(({ goal }) => goal)
      ? pluralise(cards.length, 'trial')
      : describeVerdicts(summary.runs),
    newest && shortTime(newest),
    describeOrigin(summary.origin),
  ];
  const script = bundled('report');
  return markup`<!doctype html>
<html lang="en"><head>${headFor(script)}
<title>${summary.verdict}: ${title} · exitdrill</title>
<style>${styleSheet('output/timeline/svg/timeline.css')}${styleSheet('output/html/page.css')}${styleSheet('output/html/card.css')}</style></head>
<body><header><p class="brand">exitdrill</p><h1>${verdictBadge(summary.verdict)}<span>${title}</span></h1><p class="facts">${facts.filter(Boolean).join(' · ')}</p>
${summary.gaps.map(({ verdict, reason }) => markup`<p class="remark ${verdict}">${sentence(reason)}</p>`)}${summary.notes.map((note) => markup`<p class="note">${sentence(note)}</p>`)}</header>
<main>${tuningSections(cards)}${cards.map(huntSection)}${sections(summary, cards)}</main>
<script>${new Markup(script)}</script></body></html>
`.text;
}

function sections({ trends }: SuiteSummary, cards: readonly Card[]): Content {
  const [a, b, third] = cards;
  if (!a) return false;
  const notTried = cards.findLast(({ result }) => result.suite?.notTried)?.result.suite?.notTried ?? [];
  const leftOut =
    notTried.length > 0 &&
    markup`<section><h2>Not tried</h2><ul class="not-tried">${notTried.map((gap) => markup`<li>${gap}</li>`)}</ul></section>`;
  const isCheck = a.result.suite?.command === 'check';
  const closing = [leftOut, trendsSection(trends)];
  if (!b) return [runCard(a, true), isCheck && findingsSection(cards), closing];
  // Two drills of one check are no variants of one experiment.
  if (a.data && b.data && !third && !(isCheck && a.result.suite?.id === b.result.suite?.id))
    return [pairSection(whatDiffers(a.data, b.data), [runCard(a, true), runCard(b, true)]), closing];
  const isOpen = ({ result }: Card, index: number): boolean =>
    index < MOST_OPEN_CARDS && (index === 0 || result.verdict === 'fail');
  return [
    overview(cards),
    pairSection(),
    findingsSection(cards),
    closing,
    markup`<section><h2>Runs</h2>${cards.map((card, index) => runCard(card, isOpen(card, index)))}</section>`,
  ];
}

/** With no cards, the section stays hidden until two runs are ticked in the table. */
function pairSection(differences?: Markup, cards?: readonly Markup[]): Markup {
  return markup`<section id="pair" tabindex="-1"${!cards && markup` hidden`}><h2>Side by side</h2><div class="differs">${differences}</div><div class="sides">${cards}</div></section>`;
}

/** Worst first; among equals, those that moved from their baseline, then drills with findings. A sweep keeps its own order, as does a pair of equals. */
function inReadingOrder(views: readonly RunView[]): readonly RunView[] {
  if (views.every(({ result }) => isExploring(result.suite))) return views;
  if (views.length === 2) return views.toSorted((a, b) => worstFirst(a.result, b.result));
  const moved = ({ result: { baseline } }: RunView): number =>
    baseline ? 2 * baseline.differences.length + baseline.notices.length : 0;
  const found = ({ result }: RunView): number =>
    Number(result.suite?.command === 'check' && result.findings.length > 0);
  return views.toSorted((a, b) => worstFirst(a.result, b.result) || moved(b) - moved(a) || found(b) - found(a));
}

function headline(runs: readonly RunResult[]): string {
  const [first] = runs;
  if (!first) return 'Nothing ran';
  const names = [...new Set(runs.map(({ name }) => name))];
  const oneCommand = runs.every(({ suite }) => suite?.id === first.suite?.id);
  if (oneCommand && first.suite?.subject !== undefined) return `check ${first.suite.subject}`;
  if (oneCommand && isExploring(first.suite)) return `${first.suite?.command} ${first.name}`;
  return names.length <= 2
    ? formatList(runs.length <= 2 ? [...new Set(runs.map(titleOf))] : names)
    : `${names.length} experiments`;
}
