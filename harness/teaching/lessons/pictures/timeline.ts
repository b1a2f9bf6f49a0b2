import type { Locale } from '../../../output/timeline/locales/locale.js';
import { drawTimelineSvg } from '../../../output/timeline/svg/draw.js';
import { lessonLanes } from '../../../output/timeline/svg/lesson-lanes.js';
import type { Timeline } from '../../../output/timeline/timeline.js';
import type { Picture } from './frame.js';
import { PICTURE_WIDTH_PX } from './frame.js';

export function timelinePicture(timeline: Timeline, locale: Locale): Picture {
  return drawTimelineSvg(timeline, {
    fromMs: 0,
    toMs: timeline.endMs,
    widthPx: PICTURE_WIDTH_PX,
    lanes: lessonLanes(timeline),
    locale,
  });
}
