import { readFileSync } from 'node:fs';
import { packageFile } from '../../files/package-files.js';
import type { Locale } from '../../timeline/locales.js';
import { Markup, markup } from '../../timeline/markup.js';
import { backlogLane } from '../../timeline/svg/backlog-lane.js';
import { calendarLane } from '../../timeline/svg/calendar-lane.js';
import { drawTimelineSvg, MARGINS_PX } from '../../timeline/svg/draw.js';
import { lostWriteLane } from '../../timeline/svg/lost-write-lane.js';
import { memoryLane } from '../../timeline/svg/memory-lane.js';
import { binLane, requestLane } from '../../timeline/svg/request-lanes.js';
import { serviceLanes, workerLane } from '../../timeline/svg/worker-lane.js';
import type { Timeline } from '../../timeline/timeline.js';
import { sourceOf } from '../outcomes.js';

const WIDTH_PX = 760;
const HEADING_PX = 36;

/** A style sheet of the reports, on one line. */
export function styleSheet(path: string): Markup {
  const css = readFileSync(packageFile(`harness/${path}`), 'utf8').replace(/\/\*.*?\*\//gs, '');
  return new Markup(css.replace(/\s+/g, ' ').trim());
}

/** An SVG file of a simulated run, for a lesson. */
export function standaloneSvg(timeline: Timeline, name: string, locale: Locale): string {
  const lanes = [
    ...serviceLanes(timeline),
    workerLane,
    lostWriteLane,
    calendarLane,
    backlogLane,
    binLane,
    requestLane,
    memoryLane,
  ];
  const view = { fromMs: 0, toMs: timeline.endMs, widthPx: WIDTH_PX, lanes, locale };
  const { body, heightPx } = drawTimelineSvg(timeline, view);
  const height = heightPx + HEADING_PX + 6;
  return markup`<svg xmlns="http://www.w3.org/2000/svg" class="picture" role="img" width="${WIDTH_PX}" height="${height}" viewBox="0 0 ${WIDTH_PX} ${height}">
<title>${name}: ${locale.words.timeline}</title>
<style>${styleSheet('timeline/svg/timeline.css')}</style>
<rect class="paper" width="${WIDTH_PX}" height="${height}" rx="8"/>
<text class="heading" x="${MARGINS_PX.left}" y="23">${name}</text>
<text class="value" x="${WIDTH_PX - MARGINS_PX.right}" y="23">${locale.worlds[sourceOf({ ...timeline, world: 'simulated' })]}</text>
<g transform="translate(0 ${HEADING_PX})">${body}</g>
</svg>
`.text;
}
