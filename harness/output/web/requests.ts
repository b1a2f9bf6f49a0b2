/** The requests behind a total, and the detail of one. */

import { sort, sum } from 'd3-array';
import { capitalised, formatDuration, pluralise } from '../../core/primitives/format.js';
import { type Filter, figure, outcomeIcon, wordFor } from '../timeline/badges.js';
import type { DrawnGroup } from '../timeline/loss-sample.js';
import { type Content, type Markup, markup } from '../timeline/markup.js';
import type { DrawnItem, Timeline } from '../timeline/timeline.js';

const LONGEST_IN_MS = 600_000;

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

export function matches(request: DrawnGroup | DrawnItem, filter: Filter): boolean {
  if (filter.tag) return 'tags' in request && Boolean(request.tags?.includes(filter.tag));
  if (filter.route !== undefined && request.route !== filter.route) return false;
  // A group of losses that names no stage stands for those that have none.
  const keys = filter.why === undefined ? (['outcome'] as const) : (['outcome', 'how', 'stage', 'why'] as const);
  return filter.outcome === undefined || keys.every((key) => request[key] === filter[key]);
}

export function requestsMatching({ requests, ofHarm = [] }: Timeline, filter: Filter): DrawnItem[] {
  return [...requests, ...(filter.tag ? ofHarm : [])].filter((request) => matches(request, filter));
}

/** "checkout: POST /orders". */
function describeRoute(route: string | undefined, { requestLines = {} }: Timeline): string | undefined {
  return route && [...new Set([route, requestLines[route] ?? route])].join(': ');
}

export function describeRequest(
  { id, name, outcome, look, how, plannedMs, endedMs, generation, replica, stage, why, route, flow, harm }: DrawnItem,
  timeline: Timeline,
): string {
  return [
    `${capitalised(timeline.unit.noun)} ${name ?? id}: ${wordFor(outcome)} (${how}) after ${instant(endedMs - plannedMs)}${why ? ` ${why}` : ''}`,
    harm,
    flow && `flow ${flow}`,
    describeRoute(route, timeline),
    `planned at ${moment(plannedMs, timeline)}`,
    `${look === 'answered' || timeline.kind === 'batch' ? 'ended' : 'lost'} at ${moment(endedMs, timeline)}`,
    replica && `replica ${replica}`,
    generation && `generation ${generation}`,
    stage && `${stage} at the signal`,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** The steps of the request's flow that the page has. */
export function flowTable({ flow }: DrawnItem, timeline: Timeline): Content {
  const steps = [...timeline.requests, ...(timeline.ofHarm ?? [])].filter((each) => flow && each.flow === flow);
  return (
    steps.length > 1 &&
    markup`<p>Flow ${flow}</p><div class="flow scroll" tabindex="0">${itemTable(
      sort(steps, ({ id }) => id),
      timeline,
    )}</div>`
  );
}

function table(heads: readonly string[], body: readonly Markup[]): Content {
  return (
    body.length > 0 &&
    markup`<table><thead><tr>${heads.map((head) => markup`<th>${head}</th>`)}</tr></thead><tbody>${body}</tbody></table>`
  );
}

/** A column in which no row has anything to show is left out. */
function itemTable(items: readonly DrawnItem[], timeline: Timeline): Content {
  const cells: Readonly<Record<string, (item: DrawnItem) => Content>> = {
    [capitalised(timeline.unit.noun)]: ({ id, name }) => markup`<button>${name ?? id}</button>`,
    Flow: ({ flow }) => flow,
    [items.every(({ flow }) => flow) ? 'Step' : 'Route']: ({ route }) => describeRoute(route, timeline),
    Outcome: ({ outcome, look, how }) => markup`${outcomeIcon(look)}${wordFor(outcome)}${how && ` (${how})`}`,
    Planned: ({ plannedMs }) => moment(plannedMs, timeline),
    Took: ({ plannedMs, endedMs }) => instant(endedMs - plannedMs),
    Generation: ({ generation, replica }) => generation && markup`${generation}${replica && ` (replica ${replica})`}`,
    Stage: ({ stage }) => stage,
    Why: ({ why, harm }) => [why, harm].filter(Boolean).join('; '),
  };
  const columns = Object.entries(cells).filter(([, cell]) => items.some(cell));
  return table(
    columns.map(([head]) => head),
    items.map(
      (item) => markup`<tr data-request="${item.id}">${columns.map(([, cell]) => markup`<td>${cell(item)}</td>`)}</tr>`,
    ),
  );
}

/** `most` rows are written, since thousands at once would block the page. */
export function requestTable(timeline: Timeline, filter: Filter, most: number): Markup {
  const { outcomes, bins, groups } = timeline;
  const { noun } = timeline.unit;
  const best = outcomes[0]?.outcome ?? '';
  const listed = requestsMatching(timeline, filter);
  const binned = !filter.tag && (filter.outcome ?? best) === best ? bins.filter(({ answered }) => answered > 0) : [];
  const undrawn = filter.total
    ? filter.total.count - listed.length
    : sum(groups, (group) => (matches(group, filter) ? group.count : 0)) -
      listed.filter(({ look }) => look !== 'answered').length;
  const binRows = binned.map(
    ({ fromMs, toMs, answered, p50Ms, p99Ms }) =>
      markup`<tr><td>${moment(fromMs, timeline)}</td><td>${moment(toMs, timeline)}</td><td>${figure(answered)}</td><td>${instant(p50Ms ?? 0)}</td><td>${instant(p99Ms ?? 0)}</td></tr>`,
  );
  const listedNoun =
    filter.total?.noun ??
    (filter.outcome === undefined && binned.length > 0
      ? `other ${noun}`
      : `${wordFor(filter.outcome ?? '')} ${noun}`.trim());
  const caption = [
    binned.length > 0 && `${wordFor(best)} ${noun}s in ${pluralise(binned.length, 'bin')}`,
    (listed.length > 0 || binned.length === 0) &&
      `${undrawn > 0 ? `${figure(listed.length)} of ` : ''}${pluralise(listed.length + undrawn, listedNoun)}`,
    filter.route,
    undrawn > 0 && 'losses.ndjson has them all',
  ];
  return markup`<header><b>${caption.filter(Boolean).join('; ')}</b><button data-action="close">Close</button></header><div class="scroll" tabindex="0">${itemTable(listed.slice(0, most), timeline)}${listed.length > most && markup`<footer><button data-action="more">Show more (${figure(listed.length - most)} left)</button></footer>`}${table(['From', 'To', capitalised(wordFor(best)), 'p50', 'p99'], binRows)}</div>`;
}
