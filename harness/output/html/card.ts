/** One run in full: its totals, its timeline, and what explains them. */

import { OUTCOMES } from '../../core/history/request-table.js';
import { statusName } from '../../core/history/status.js';
import {
  capitalised,
  formatDuration,
  formatList,
  pluralise,
  sentence,
  withFullStop,
} from '../../core/primitives/format.js';
import { sum } from '../../core/primitives/statistics.js';
import type { BrokenFlows, Row } from '../../judge/assessment.js';
import type { Comparison } from '../../judge/baseline/compare.js';
import { describeBlame } from '../../judge/loss-group.js';
import { OF_SITES } from '../../judge/metric.js';
import { kindNamed } from '../../kinds/experiment/names.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { displayPath } from '../../storage/files/text-file.js';
import { HOW_TO_ACCEPT } from '../text/accepted-errors.js';
import { lostWriteRows, rejectionLines } from '../text/evidence.js';
import { describeBreak } from '../text/flows.js';
import { importLines } from '../text/import-lines.js';
import { describeNoise } from '../text/noise.js';
import { cellText, columnsOf } from '../text/rows.js';
import { describeRetry, describeUngated, shortCommit, shortTime, titleOf } from '../text/suite-summary.js';
import { figure, outcomeIcon, wordFor } from '../timeline/badges.js';
import { labelOf } from '../timeline/labels.js';
import { LOCALES } from '../timeline/locales/index.js';
import { logMarkup } from '../timeline/log.js';
import { type Content, type Markup, markup } from '../timeline/markup.js';
import { describeOutcomes, outcomeCounts, sourceOf } from '../timeline/outcomes.js';
import { timelineSvg } from '../timeline/svg/inline-svg.js';
import { type RunData, TIMELINE_LIMITS, type Timeline } from '../timeline/timeline.js';
import { allowedLosses, describeExcuse, differenceText, runBadge, shownAs, totalLink } from './badges.js';
import { jsonScript } from './embed.js';
import { exitBlocks } from './exits.js';
import { findingBlock } from './findings.js';
import { harmTiles } from './harms.js';
import { invariantList } from './invariants.js';
import { memoryFigure } from './memory-chart.js';
import type { Card } from './run-view.js';

/** A timeline within these limits is also pre-rendered, for viewers that run no scripts. */
const DRAWN_AHEAD = { requests: 300, spans: 100, widthPx: 960 } as const;

export function runCard(card: Card, open: boolean): Markup {
  const { id, result, description, facts, data } = card;
  const remarks = [
    result.reason && withFullStop(result.reason),
    result.acceptWith && `${HOW_TO_ACCEPT} ${result.acceptWith}`,
    ...(result.notices ?? []).map(withFullStop),
    result.retried && describeRetry(result.earlierAttempts),
  ].filter(Boolean);
  return markup`<details class="run" id="${id}"${open && markup` open`}>
<summary>${runBadge(result)}<h3>${titleOf(result)}</h3><span class="world">${sourceOf(result)}${result.partial && ', partial'}</span><span class="brief">${describeOutcomes(result)}</span></summary>
<div class="body">${description && markup`<p class="description">${description}</p>`}
${remarks.length > 0 && markup`<p class="remark ${result.verdict}">${remarks.map((remark, index) => markup`${index > 0 && markup`<br>`}${remark}`)}</p>`}
${facts && markup`<p class="measured">${sentence(facts)}</p>`}${totals(card)}${data && timeline({ ...data, title: titleOf(result) })}${[result.sites, result.replicas].map((rows) => rows && rowTable(rows))}${[result.routes, result.steps].map((rows) => rows && routeTable(rows, card))}${losses(card)}${brokenFlows(card)}${invariantList(result, id)}${exitBlocks(result)}${evidence(result)}
${card.memory && memoryFigure(card.memory)}${result.findings.map((finding) => findingBlock(finding, describeExcuse(finding, result)))}${result.baseline && baseline(result.baseline)}
${fold('Metrics', pairs(Object.entries(result.metrics).flatMap(([name, value]) => (value === null || name.startsWith(OF_SITES) ? [] : [[name, figure(value)] as const]))))}
${data && fold('Settings', pairs(Object.entries(data.settings)))}${result.imported && fold(`From ${result.imported.file}`, pairs(importLines(result.imported)))}${noise(result)}${data && log(data.timeline)}
<p class="origin">${[shortTime(result), shortCommit(result), result.file, displayPath(result.dir)].filter(Boolean).join(' · ')}</p></div></details>`;
}

function totals({ id, result }: Card): Content {
  const counts = outcomeCounts(result);
  const tile = (count: number, label: Content): Markup => markup`<b>${figure(count)}</b><span>${label}</span>`;
  const total = totalLink(
    id,
    {},
    tile(sum(counts.map(({ count }) => count)), kindNamed(result.kind).unit.total),
    'total',
  );
  const byOutcome = counts.map(({ outcome, look, count }) =>
    totalLink(
      id,
      { outcome },
      tile(count, [outcomeIcon(look), wordFor(outcome)]),
      `total ${count > 0 ? shownAs(result, look) : 'none'}`,
    ),
  );
  const tiles = [...(counts.some(({ count }) => count > 0) ? [total, ...byOutcome] : []), ...harmTiles(id, result)];
  return tiles.length > 0 && markup`<div class="totals">${tiles}</div>`;
}

function timeline(data: RunData): Markup {
  const { timeline } = data;
  const small =
    timeline.bins.length === 0 &&
    timeline.requests.length <= DRAWN_AHEAD.requests &&
    timeline.spans.length <= DRAWN_AHEAD.spans;
  const button = (action: string, sign: string, label: string): Markup =>
    markup`<button data-action="${action}" aria-label="${label}" title="${label}">${sign}</button>`;
  return markup`<figure class="timeline">
<div class="canvas" tabindex="0" role="application" aria-label="Timeline of ${data.title}. Up and down arrows choose a request, left and right move, plus and minus zoom, and 0 shows it all.">${
    small
      ? timelineSvg(timeline, { fromMs: 0, toMs: timeline.endMs, widthPx: DRAWN_AHEAD.widthPx })
      : markup`<noscript>This timeline needs scripts.</noscript>`
  }</div>
<figcaption><output>Point at anything, or drag to zoom. Keys: ↑ ↓ ← → + − 0</output><span class="tools">${button('earlier', '‹', 'Earlier')}${button('later', '›', 'Later')}${button('out', '−', 'Zoom out')}${button('in', '+', 'Zoom in')}${button('reset', 'All', 'Show the whole run')}</span></figcaption>
${jsonScript(data)}</figure>${limits(timeline)}<div class="requests" tabindex="-1" hidden></div><div class="detail" hidden></div>`;
}

function limits({ unit, outcomes, bins, omitted }: Timeline): Content {
  const left = [
    omitted.failures > 0 && `${pluralise(omitted.failures, 'failure')} beside a sample from every group`,
    omitted.generations > 0 &&
      `${pluralise(omitted.generations, 'generation')} after the first ${figure(TIMELINE_LIMITS.generations)}`,
    omitted.logLines > 0 && `${pluralise(omitted.logLines, 'line')} of the log`,
  ].filter((part) => typeof part === 'string');
  const notes = [
    bins[0] &&
      `The ${wordFor(outcomes[0]?.outcome ?? '')} ${unit.noun}s are counted in bins of ${formatDuration(bins[0].toMs)}.`,
    left.length > 0 && `Not drawn one by one: ${formatList(left)}. The run's folder has them all.`,
  ].filter(Boolean);
  return notes.length > 0 && markup`<p class="note">${notes.join(' ')}</p>`;
}

function losses({ id, result }: Card): Markup {
  if (result.losses.length === 0) return markup`<p class="story">${result.summary}</p>`;
  const ofWrites = result.metrics.writes || result.metrics.flows ? markup`<p class="story">${result.summary}</p>` : '';
  const allowed = allowedLosses(result);
  return markup`${ofWrites}${allowed && markup`<p class="note">${allowed}</p>`}<ul class="story">${result.losses.map(
    ({ count, outcome, cause, status, stage, ...blame }) => {
      const [how, why] = [statusName(cause ?? status), describeBlame(blame)];
      return markup`<li>${outcomeIcon(outcome)}<span>${totalLink(id, { outcome, how, stage, why }, markup`${figure(count)} ${outcome}`)} ${why} <small>(${how}${stage && `; ${stage} at the signal`})</small></span></li>`;
    },
  )}</ul>`;
}

function brokenFlows({ id, result: { brokenFlows: groups = [] } }: Card): Content {
  const item = (group: BrokenFlows, index: number): Markup => {
    const filter = { tag: `broken-flow-${index}`, total: { count: group.count, noun: 'broken flow' } } as const;
    return markup`<li>${outcomeIcon(group.outcome === 'dropped' ? 'dropped' : 'rejected')}<span>${totalLink(id, filter, markup`${pluralise(group.count, 'flow')}`)} ${describeBreak(group)}</span></li>`;
  };
  return groups.length > 0 && markup`<ul class="story">${groups.map(item)}</ul>`;
}

function evidence(result: RunResult): Content {
  const [rejections, lost] = [rejectionLines(result), lostWriteRows(result)];
  const total = result.metrics.writesLost ?? 0;
  return [
    rejections.length > 0 && fold('Rejected responses', pairs(rejections)),
    lost.length > 0 &&
      fold(
        `Lost writes (${lost.length < total ? `the first ${figure(lost.length)} of ` : ''}${figure(total)})`,
        rowTable(lost),
      ),
  ];
}

/** Each count of a route or a step links to its requests. In a binned run, the answered ones are not known by route. */
function routeTable(rows: readonly Row[], { id, data }: Card): Markup {
  const listed = data?.timeline.bins.length === 0 ? ['sent', ...OUTCOMES] : ['rejected', 'dropped'];
  return rowTable(rows, (row, column) => {
    const [text, route] = [cellText(row[column]), String(row.step ?? row.route)];
    const isListed =
      row[column] && listed.includes(column) && data?.timeline.requests.some((each) => each.route === route);
    return isListed ? totalLink(id, { route, outcome: column === 'sent' ? undefined : column }, markup`${text}`) : text;
  });
}

function rowTable(rows: readonly Row[], cell = (row: Row, column: string): Content => cellText(row[column])): Markup {
  const columns = columnsOf(rows);
  const body = rows.map((row) => markup`<tr>${columns.map((column) => markup`<td>${cell(row, column)}</td>`)}</tr>`);
  return markup`<div class="rows" tabindex="0"><table><thead><tr>${columns.map((column) => markup`<th>${labelOf(column, LOCALES.en) ?? capitalised(column)}</th>`)}</tr></thead><tbody>${body}</tbody></table></div>`;
}

function baseline({ state, differences, notices, ungated }: Comparison): Markup {
  const lines = [
    ...differences.map((difference) => markup`<li>${differenceText(difference)}</li>`),
    ...notices.map((notice) => markup`<li>${sentence(notice)}</li>`),
    ...(ungated.length > 0 ? [markup`<li>${sentence(describeUngated(ungated))}</li>`] : []),
  ];
  const heading =
    differences.length > 0
      ? 'Against the baseline:'
      : state !== 'missing' && state !== 'incomplete' && 'It matches the baseline.';
  return markup`<div class="baseline">${heading}${lines.length > 0 && markup`<ul>${lines}</ul>`}</div>`;
}

function noise(result: RunResult): Content {
  const text = describeNoise(result).join(' ');
  return text !== '' && fold('Load on the machine', markup`<p>${text}</p>`);
}

function log({ log: lines }: Timeline): Content {
  return (
    lines.length > 0 &&
    fold('Log', markup`<pre tabindex="0">${logMarkup(lines, (atMs) => `${(atMs / 1000).toFixed(3)} s`)}</pre>`)
  );
}

const fold = (title: string, body: Content): Markup =>
  markup`<details class="fold"><summary>${title}</summary>${body}</details>`;

const pairs = (entries: readonly (readonly [string, string])[]): Markup =>
  markup`<dl class="pairs">${entries.map(([name, value]) => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
