/** The requests behind a total, and the detail of one. */

import { sum } from 'd3-array';
import { capitalised, formatDuration, pluralise } from '../../core/primitives/format.js';
import { type Filter, figure, outcomeIcon, wordFor } from '../timeline/badges.js';
import { logMarkup } from '../timeline/log.js';
import { type Markup, markup } from '../timeline/markup.js';
import type { DrawnItem, Timeline } from '../timeline/timeline.js';

const LONGEST_IN_MS = 600_000;
/** The line that explains a loss may come just before the request, or reach the log after its connection has closed. */
const LOG_MARGIN_MS = 50;
const MOST_LOG_LINES = 20;

function instant(atMs: number): string {
  return atMs > LONGEST_IN_MS
    ? formatDuration(atMs)
    : `${atMs.toLocaleString('en', { minimumFractionDigits: 1, maximumFractionDigits: 1 })} ms`;
}

/** A time within the run: in a calendar, a date. */
export function moment(atMs: number, { calendar }: Timeline): string {
  return calendar
    ? `${new Date(calendar.originMs + atMs).toISOString().slice(0, 16).replace('T', ' ')} UTC`
    : instant(atMs);
}

export function matches(request: Filter, filter: Filter): boolean {
  // A group of losses that names no stage stands for those that have none.
  const keys = filter.why === undefined ? (['outcome'] as const) : (['outcome', 'how', 'stage', 'why'] as const);
  return filter.outcome === undefined || keys.every((key) => request[key] === filter[key]);
}

export function describeRequest(
  { id, name, outcome, look, how, plannedMs, endedMs, generation, replica, stage, why }: DrawnItem,
  timeline: Timeline,
): string {
  return [
    `${capitalised(timeline.unit.noun)} ${name ?? id}: ${wordFor(outcome)} (${how}) after ${instant(endedMs - plannedMs)}${why ? ` ${why}` : ''}`,
    `planned at ${moment(plannedMs, timeline)}`,
    `${look === 'answered' ? 'ended' : 'lost'} at ${moment(endedMs, timeline)}`,
    replica && `replica ${replica}`,
    generation && `generation ${generation}`,
    stage && `${stage} at the signal`,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** What the request's generation and the services logged round the time that it was open. The lines nearest to its end are shown. */
export function requestLog({ plannedMs, endedMs, generation }: DrawnItem, timeline: Timeline): Markup {
  const during = timeline.log.filter(
    (line) =>
      line.atMs >= plannedMs - LOG_MARGIN_MS &&
      line.atMs <= endedMs + LOG_MARGIN_MS &&
      (line.generation ?? generation) === (generation ?? line.generation),
  );
  const nearest = new Set(
    during.toSorted((a, b) => Math.abs(a.atMs - endedMs) - Math.abs(b.atMs - endedMs)).slice(0, MOST_LOG_LINES),
  );
  const shown = during.filter((line) => nearest.has(line));
  if (shown.length === 0) return markup`<p>This page has no log line from that time.</p>`;
  const heading =
    shown.length < during.length
      ? `The ${shown.length} log lines nearest to its end, of ${figure(during.length)}`
      : 'The log from that time';
  return markup`<p>${heading}</p><pre tabindex="0">${logMarkup(shown, (atMs) => moment(atMs, timeline))}</pre>`;
}

/** `most` rows are written, since thousands at once would block the page. */
export function requestTable(timeline: Timeline, filter: Filter, most: number): Markup {
  const { outcomes, requests, bins, groups } = timeline;
  const { noun } = timeline.unit;
  const best = outcomes[0]?.outcome ?? '';
  const listed = requests.filter((request) => matches(request, filter));
  const binned = (filter.outcome ?? best) === best ? bins.filter(({ answered }) => answered > 0) : [];
  const undrawn =
    sum(groups, (group) => (matches(group, filter) ? group.count : 0)) -
    listed.filter(({ look }) => look !== 'answered').length;
  const rows = listed
    .slice(0, most)
    .map(
      ({ id, name, outcome, look, how, plannedMs, endedMs, replica, generation, stage, why }) =>
        markup`<tr data-request="${id}"><td><button>${name ?? id}</button></td><td>${outcomeIcon(look)}${wordFor(outcome)} (${how})</td><td>${moment(plannedMs, timeline)}</td><td>${instant(endedMs - plannedMs)}</td><td>${generation}${replica && ` (replica ${replica})`}</td><td>${stage}</td><td>${why}</td></tr>`,
    );
  const binRows = binned.map(
    ({ fromMs, toMs, answered, p50Ms, p99Ms }) =>
      markup`<tr><td>${moment(fromMs, timeline)}</td><td>${moment(toMs, timeline)}</td><td>${figure(answered)}</td><td>${instant(p50Ms ?? 0)}</td><td>${instant(p99Ms ?? 0)}</td></tr>`,
  );
  const table = (heads: readonly string[], body: readonly Markup[]): Markup | false =>
    body.length > 0 &&
    markup`<table><thead><tr>${heads.map((head) => markup`<th>${head}</th>`)}</tr></thead><tbody>${body}</tbody></table>`;
  const listedNoun =
    filter.outcome === undefined && binned.length > 0
      ? `other ${noun}`
      : `${wordFor(filter.outcome ?? '')} ${noun}`.trim();
  const caption = [
    binned.length > 0 && `${wordFor(best)} ${noun}s in ${pluralise(binned.length, 'bin')}`,
    (listed.length > 0 || binned.length === 0) &&
      `${undrawn > 0 ? `${figure(listed.length)} of ` : ''}${pluralise(listed.length + undrawn, listedNoun)}`,
    undrawn > 0 && 'losses.ndjson has them all',
  ];
  const processHeads = noun === 'request' ? ['Generation', 'Stage'] : ['', ''];
  const itemTable = table([capitalised(noun), 'Outcome', 'Planned', 'Took', ...processHeads, 'Why'], rows);
  return markup`<header><b>${caption.filter(Boolean).join('; ')}</b><button data-action="close">Close</button></header><div class="scroll" tabindex="0">${itemTable}${listed.length > most && markup`<footer><button data-action="more">Show more (${figure(listed.length - most)} left)</button></footer>`}${table(['From', 'To', capitalised(wordFor(best)), 'p50', 'p99'], binRows)}</div>`;
}
