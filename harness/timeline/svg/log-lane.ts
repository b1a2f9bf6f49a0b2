import { markup } from '../markup.js';
import { CHARACTER_PX, type Lane } from './frame.js';

const ROW_PX = 15;
const MOST_ROWS = 4;
const LONGEST_LABEL = 44;

/** A tick for each line of the worker's output, with its text where there is room. Zooming makes room. */
export const logLane: Lane = ({ timeline: { log }, x, left, right, isInView }) => {
  if (log.length === 0) return undefined;
  const rowEnds = Array.from({ length: Math.min(MOST_ROWS, log.length) }, () => left - 1);
  const lines = log
    .filter(({ atMs }) => isInView(atMs))
    .map(({ atMs, line }) => {
      const label = line.length > LONGEST_LABEL ? `${line.slice(0, LONGEST_LABEL - 1)}…` : line;
      const [at, width] = [x(atMs), label.length * CHARACTER_PX + 8];
      // Near the right edge, the text stands before its tick.
      const before = at + width > right && at - width > left;
      const row = rowEnds.findIndex((end) => end < (before ? at - width : at));
      if (row >= 0) rowEnds[row] = before ? at : at + width;
      const text =
        row >= 0 &&
        markup`<text x="${before ? at - 5 : at + 5}" y="${row * ROW_PX + 11}" text-anchor="${before ? 'end' : 'start'}">${label}</text>`;
      return markup`<g class="logged" data-from="${atMs}" data-tip="${line}"><path d="M${at} ${Math.max(row, 0) * ROW_PX + 1}v${row >= 0 ? 13 : -4}"/>${text}</g>`;
    });
  return { title: 'Log', height: rowEnds.length * ROW_PX, body: markup`${lines}` };
};
