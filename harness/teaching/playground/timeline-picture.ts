import type { Locale } from '../../output/timeline/locales/locale.js';
import { type Markup, markup } from '../../output/timeline/markup.js';
import { drawTimelineSvg, MARGINS_PX } from '../../output/timeline/svg/draw.js';
import { lessonLanes } from '../../output/timeline/svg/lanes.js';
import type { Timeline } from '../../output/timeline/timeline.js';

const AXIS_TITLE_PX = 18;

/** The timeline that a class is shown, in a playground or a lesson. Each lane's own title names its vertical axis. */
export function timelinePicture(
  timeline: Timeline,
  { toMs, widthPx, locale }: { readonly toMs: number; readonly widthPx: number; readonly locale: Locale },
): { readonly body: Markup; readonly heightPx: number } {
  const view = { fromMs: 0, toMs, widthPx, lanes: lessonLanes(timeline), locale };
  const { body, heightPx } = drawTimelineSvg(timeline, view);
  const title = timeline.calendar ? locale.words.date : locale.words.timeSinceStart;
  const middle = (MARGINS_PX.left + widthPx - MARGINS_PX.right) / 2;
  return {
    body: markup`<text class="lane tick" x="${middle}" y="12">${title}</text><g transform="translate(0 ${AXIS_TITLE_PX})">${body}</g>`,
    heightPx: heightPx + AXIS_TITLE_PX,
  };
}
