/** The log round one request. */

import { range, sort } from 'd3-array';
import { isErrorLine, patternOf } from '../../core/history/notable-lines.js';
import { byTime } from '../../core/primitives/by-time.js';
import { tally } from '../../core/primitives/statistics.js';
import { figure } from '../timeline/badges.js';
import { excerpt, type LogLine, logMarkup, ranksOf } from '../timeline/log.js';
import { type Markup, markup } from '../timeline/markup.js';
import type { DrawnItem, RunData, Timeline } from '../timeline/timeline.js';
import { moment } from './requests.js';

/** The line that explains a loss may come just before the request, or reach the log after its connection has closed. */
const MARGIN_MS = 50;
const FIRST_LINES = 16;
const MOST_NOTABLE = 4;
/** A pattern is rare if at most this share of the log has it. */
const RARE_SHARE = 0.01;
/** How many times as many lines each "Show more" gives. */
const GROWTH = 4;

export async function unpackLog({ packedLog, timeline }: RunData): Promise<readonly LogLine[]> {
  if (packedLog === undefined) return timeline.log;
  const bytes = Uint8Array.from(atob(packedLog), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

/**
 * What the request's generation and the services logged while it was open: errors and rare lines first, then those nearest to
 * its start and its end. Each of `timesMore` adds lines, and in the end those from before and after.
 */
export function requestLog(request: DrawnItem, log: readonly LogLine[], timeline: Timeline, timesMore: number): Markup {
  const { plannedMs, endedMs, generation, startsMs } = request;
  const ends = [startsMs?.[0] ?? plannedMs, endedMs];
  const during = range(byTime.left(log, plannedMs - MARGIN_MS), byTime.right(log, endedMs + MARGIN_MS)).filter(
    (index) => generation === undefined || (log[index]?.generation ?? generation) === generation,
  );
  const nearEnds = { indexes: ends.map((atMs) => Math.min(byTime.left(log, atMs), log.length - 1)), base: 0, step: 1 };
  const distances = ranksOf(log.length, [nearEnds]);
  const notable = notableAmong(
    sort(during, (index) => distances[index]),
    log,
  );
  const ranks = ranksOf(log.length, [nearEnds, { indexes: notable, base: -1, step: 3 }]);
  const isDuring = new Set(during);
  const count = timesMore === 0 ? Math.min(FIRST_LINES, during.length) : FIRST_LINES * GROWTH ** timesMore;
  const shown = sort(
    log.keys(),
    (index) => !isDuring.has(index),
    (index) => ranks[index],
  ).slice(0, count);
  const heading =
    during.length === 0
      ? 'This page has no log line from that time'
      : shown.length < during.length
        ? `${figure(shown.length)} of the ${figure(during.length)} log lines from that time: errors, rare lines, and those at its start and end`
        : `The log from that time${shown.length > during.length ? ', and round it' : ''}`;
  const lines = excerpt(log, shown).map((line, at) => (at === 0 ? { ...line, skippedBefore: undefined } : line));
  return markup`<p>${heading}</p>${lines.length > 0 && markup`<pre tabindex="0">${logMarkup(lines, (atMs) => moment(atMs, timeline))}</pre>`}${
    shown.length < log.length && markup`<button data-action="more-log">Show more of the log</button>`
  }`;
}

/** The first errors among the indexes, and then the first rare lines. */
function notableAmong(indexes: readonly number[], log: readonly LogLine[]): number[] {
  const patterns = log.map(({ line }) => patternOf(line));
  const alike = tally(patterns);
  const errors = indexes.filter((index) => isErrorLine(log[index]?.line ?? ''));
  const rare = indexes.filter((index) => Number(alike.get(patterns[index] ?? '')) <= RARE_SHARE * log.length);
  return [...new Set([...errors, ...rare])].slice(0, MOST_NOTABLE);
}
