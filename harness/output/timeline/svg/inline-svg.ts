/** Drawn once when the page is written, and again in the browser for each width and zoom. */

import { LOCALES } from '../locales/index.js';
import { type Markup, markup } from '../markup.js';
import type { Timeline } from '../timeline.js';
import { backlogLane } from './backlog-lane.js';
import { calendarLane } from './calendar-lane.js';
import { drawTimelineSvg, type View } from './draw.js';
import { latencyLane } from './latency-lane.js';
import { logLane } from './log-lane.js';
import { lostWriteLane } from './lost-write-lane.js';
import { memoryLane } from './memory-lane.js';
import { binLane, requestLane } from './request-lanes.js';
import { serviceLanes, workerLane } from './worker-lane.js';

const LANES = [
  workerLane,
  lostWriteLane,
  calendarLane,
  backlogLane,
  binLane,
  requestLane,
  latencyLane,
  memoryLane,
  logLane,
];

export function timelineSvg(timeline: Timeline, view: Pick<View, 'fromMs' | 'toMs' | 'widthPx'>): Markup {
  const { body, heightPx } = drawTimelineSvg(timeline, {
    ...view,
    lanes: [...serviceLanes(timeline), ...LANES],
    locale: LOCALES.en,
    interactive: true,
  });
  return markup`<svg class="picture" aria-hidden="true" viewBox="0 0 ${view.widthPx} ${heightPx}">${body}<rect class="brush" height="${heightPx}" width="0"/></svg>`;
}
