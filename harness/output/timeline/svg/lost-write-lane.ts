import { markup } from '../markup.js';
import type { Lane } from './frame.js';
import { outcomeSymbol } from './symbols.js';

const HEIGHT_PX = 14;

/** A mark at the answer of each write that was then lost. */
export const lostWriteLane: Lane = ({ timeline: { lostWritesMs = [] }, x, isInView, locale }) => {
  if (lostWritesMs.length === 0) return undefined;
  const byPixel = new Map(lostWritesMs.filter((atMs) => isInView(atMs)).map((atMs) => [Math.round(x(atMs)), atMs]));
  const body = [...byPixel].map(
    ([at, atMs]) =>
      markup`<g class="dropped" data-from="${atMs}" data-tip="Answered, and not stored">${outcomeSymbol('dropped', at, HEIGHT_PX / 2, 4)}</g>`,
  );
  return { title: locale.words.lostWrites, height: HEIGHT_PX, body: markup`${body}` };
};
