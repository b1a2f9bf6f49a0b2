import { sort } from 'd3-array';
import { isErrorLine, patternOf } from '../../../core/history/notable-lines.js';
import { pluralise } from '../../../core/primitives/format.js';
import { tally } from '../../../core/primitives/statistics.js';
import { markup } from '../markup.js';
import { CHARACTER_PX, fitted, type Lane } from './frame.js';

const ROW_PX = 15;
const MOST_ROWS = 4;
const LONGEST_LABEL = 47;

/** A tick for each line of the worker's output, with its text where there is room. Zooming makes room. */
export const logLane: Lane = ({ timeline: { log }, x, left, right, isInView }) => {
  if (log.length === 0) return undefined;
  const rows = Array.from({ length: Math.min(MOST_ROWS, log.length) }, (): [from: number, to: number][] => []);
  const shown = log.filter(({ atMs }) => isInView(atMs));
  const alike = tally(shown.map(({ line }) => patternOf(line)));
  // Errors and rare lines get their labels first, since those are the ones to be read.
  const lines = sort(
    shown,
    ({ line }) => !isErrorLine(line),
    ({ line }) => alike.get(patternOf(line)),
  ).map(({ atMs, line, cut }) => {
    const at = x(atMs);
    const label = fitted(line, Math.min(LONGEST_LABEL * CHARACTER_PX, Math.max(at - left, right - at) - 8));
    const width = label.length * CHARACTER_PX + 8;
    // Near the right edge, the text stands before its tick.
    const before = at + width > right && at - width > left;
    const [from, to] = before ? [at - width, at] : [at, at + width];
    const row = rows.findIndex((taken) => taken.every(([start, end]) => end < from || to < start));
    rows[row]?.push([from, to]);
    const text =
      row >= 0 &&
      markup`<text x="${before ? at - 5 : at + 5}" y="${row * ROW_PX + 11}" text-anchor="${before ? 'end' : 'start'}">${label}</text>`;
    return markup`<g class="logged" data-from="${atMs}" data-tip="${line}${cut && '… (cut)'}"><path d="M${at} ${Math.max(row, 0) * ROW_PX + 1}v${row >= 0 ? 13 : -4}"/>${text}</g>`;
  });
  const height = rows.length * ROW_PX;
  const gaps = log.map(({ atMs, skippedBefore }, index) => {
    const fromMs = log[index - 1]?.atMs ?? 0;
    if (!skippedBefore || !isInView(fromMs, atMs)) return false;
    const [words, width] = [`${pluralise(skippedBefore, 'line')} left out`, Math.max(1, x(atMs) - x(fromMs))];
    const text =
      width > words.length * CHARACTER_PX &&
      markup`<text class="tick" x="${x(fromMs) + width / 2}" y="${height + 11}">${words}</text>`;
    return markup`<g class="log-gap" data-from="${fromMs}" data-to="${atMs}" data-tip="${words}"><rect x="${x(fromMs)}" width="${width}" height="${height}"/>${text}</g>`;
  });
  return {
    title: 'Log',
    height: height + (log.some(({ skippedBefore }) => skippedBefore) ? 8 : 0),
    body: markup`${gaps}${lines}`,
  };
};
