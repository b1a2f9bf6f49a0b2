import { group } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import { writeNumber } from '../locales/write.js';
import { markup } from '../markup.js';
import type { Lane } from './frame.js';
import { valueAxis } from './value-axis.js';

const HEIGHT_PX = 60;

/** Memory against its limit. A new generation starts a new line. */
export const memoryLane: Lane = (frame) => {
  const { timeline, x, left, right, isInView, locale } = frame;
  const { source, readings, limitMiB } = timeline.memory;
  if (readings.length === 0) return undefined;
  const y = scaleLinear([0, Math.max(limitMiB ?? 0, ...readings.map(([, mib]) => mib))], [HEIGHT_PX, 0]).nice(2);

  const steps = [...group(readings, ([, , generation]) => generation).values()].map((line) =>
    line.map(([atMs, mib], index) => (index > 0 ? markup`H${x(atMs)}V${y(mib)}` : markup`M${x(atMs)} ${y(mib)}`)),
  );
  const dots = readings
    .filter(([atMs]) => isInView(atMs))
    .map(
      ([atMs, mib], _, all) =>
        markup`<circle class="reading" cx="${x(atMs)}" cy="${y(mib)}" r="${all.length > 80 ? 1 : 2.5}" data-from="${atMs}" data-tip="${mib} MiB"/>`,
    );
  const limit =
    limitMiB !== undefined &&
    markup`<path class="limit" d="M${left} ${y(limitMiB)}H${right}"/><text class="limit-label" x="${left + 4}" y="${y(limitMiB) + 12}">${locale.words.limit} ${writeNumber(limitMiB, locale)} MiB</text>`;
  return {
    title: `${source === 'rss' ? 'RSS' : locale.words.reportedMemory} (MiB)`,
    height: HEIGHT_PX,
    body: markup`${valueAxis(y, frame)}<path class="series" d="${steps}"/>${dots}${limit}`,
  };
};
