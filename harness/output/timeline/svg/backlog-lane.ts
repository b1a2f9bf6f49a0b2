import { scaleLinear } from 'd3-scale';
import { formatNumber } from '../../../core/primitives/format.js';
import { markup } from '../markup.js';
import type { Lane } from './frame.js';
import { valueAxis } from './value-axis.js';

const HEIGHT_PX = 110;

/** How many messages have been sent and have not ended. */
export const backlogLane: Lane = (frame) => {
  const { timeline, x, isInView, locale } = frame;
  const { backlog = [], endMs } = timeline;
  if (backlog.length === 0) return undefined;
  const y = scaleLinear([0, Math.max(...backlog.map(([, messages]) => messages))], [HEIGHT_PX, 0]).nice(2);
  const steps = backlog.map(([atMs, messages]) => markup`H${x(atMs)}V${y(messages)}`);
  const tips = backlog.map(([atMs, messages], index) => {
    const untilMs = backlog[index + 1]?.[0] ?? endMs;
    const width = x(untilMs) - x(atMs);
    return (
      frame.interactive &&
      width >= 1 &&
      isInView(atMs, untilMs) &&
      markup`<rect class="band" x="${x(atMs)}" width="${width}" height="${HEIGHT_PX}" data-from="${atMs}" data-tip="${formatNumber(messages)} waiting"/>`
    );
  });
  return {
    title: locale.words.backlog,
    height: HEIGHT_PX,
    body: markup`${valueAxis(y, frame)}<path class="series area" d="M${x(0)} ${y(0)}${steps}H${x(endMs)}V${y(0)}"/>${tips}`,
  };
};
