/** Drawn once when the page is written, and again in the browser for each width and zoom. */

import { LOCALES } from '../locales/index.js';
import { type Markup, markup } from '../markup.js';
import type { Timeline } from '../timeline.js';
import { drawTimelineSvg, type View } from './draw.js';
import { pageLanes } from './lanes.js';

export function timelineSvg(timeline: Timeline, view: Pick<View, 'fromMs' | 'toMs' | 'widthPx'>): Markup {
  const { body, heightPx } = drawTimelineSvg(timeline, {
    ...view,
    lanes: pageLanes(timeline),
    locale: LOCALES.en,
    interactive: true,
  });
  return markup`<svg class="picture" aria-hidden="true" viewBox="0 0 ${view.widthPx} ${heightPx}">${body}<rect class="brush" height="${heightPx}" width="0"/></svg>`;
}
