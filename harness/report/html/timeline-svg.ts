/** Drawn once when the page is written, and again in the browser for each width and zoom. */

import { LOCALES } from '../locales.js';
import { type Markup, markup } from '../markup.js';
import { backlogLane } from '../picture/backlog-lane.js';
import { calendarLane } from '../picture/calendar-lane.js';
import { drawTimelineSvg, type View } from '../picture/draw.js';
import { latencyLane } from '../picture/latency-lane.js';
import { logLane } from '../picture/log-lane.js';
import { memoryLane } from '../picture/memory-lane.js';
import type { Timeline } from '../picture/picture.js';
import { binLane, requestLane } from '../picture/request-lanes.js';
import { workerLane } from '../picture/worker-lane.js';

const LANES = [workerLane, calendarLane, backlogLane, binLane, requestLane, latencyLane, memoryLane, logLane];

export function timelineSvg(timeline: Timeline, view: Pick<View, 'fromMs' | 'toMs' | 'widthPx'>): Markup {
  const { body, heightPx } = drawTimelineSvg(timeline, {
    ...view,
    lanes: LANES,
    locale: LOCALES.en,
    interactive: true,
  });
  return markup`<svg class="picture" aria-hidden="true" viewBox="0 0 ${view.widthPx} ${heightPx}">${body}<rect class="brush" height="${heightPx}" width="0"/></svg>`;
}
