/** Memory against answered requests, with the fitted line and the limit. */

import { max } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import type { Run } from '../../commands/run/attempt.js';
import type { MemoryPoint } from '../../core/history/memory-trend.js';
import { countRequests, formatNumber } from '../../core/primitives/format.js';
import { describeOutlook, describeSlope, type Growth, growthIn } from '../../kinds/http/memory/growth.js';
import { formatMiB } from '../../kinds/shared/process/memory/format-mib.js';
import { type Markup, markup } from '../timeline/markup.js';

export interface MemoryChart extends Growth {
  readonly limitMiB?: number;
}

/** Fewer requests show only a warm-up. */
const LEAST_REQUESTS = 1000;
const MOST_POINTS = 300;
const BOX = { height: 280, left: 58, right: 28, bottom: 42 } as const;
/** Scaled down to a phone, the wide chart's text would be too small to read. */
const LAYOUTS = {
  wide: { width: 640, top: 30, ticks: 5, limitKey: { x: 305, y: 0 } },
  narrow: { width: 340, top: 46, ticks: 3, limitKey: { x: 0, y: 16 } },
} as const;
/** A limit that is further above the readings than this would flatten them. */
const MOST_LIMIT_TIMES = 8;

export function memoryChartOf({ history, experiment }: Run): MemoryChart | undefined {
  const growth = experiment.kind === 'http' && growthIn(history);
  if (!growth || (growth.answer !== 'grows' && growth.trend.to.requests < LEAST_REQUESTS)) return undefined;
  const every = Math.ceil(growth.points.length / MOST_POINTS);
  const points = growth.points.filter((_, index) => index % every === 0);
  return { ...growth, points, limitMiB: experiment.plan.supervisor.memory?.limitMiB };
}

export function memoryFigure(chart: MemoryChart): Markup {
  return markup`<figure class="memory"><figcaption>${captionOf(chart)}</figcaption>${chartSvg(chart, 'wide')}${chartSvg(chart, 'narrow')}</figure>`;
}

function chartSvg(chart: MemoryChart, layout: keyof typeof LAYOUTS): Markup {
  const { width, top, ticks, limitKey } = LAYOUTS[layout];
  const { points, trend, limitMiB } = chart;
  const [left, right, bottom] = [BOX.left, width - BOX.right, BOX.height - BOX.bottom];
  const highestMiB = Math.max(trend.to.mib, max(points, ({ mib }) => mib) ?? 0);
  const shownLimitMiB = limitMiB !== undefined && limitMiB <= MOST_LIMIT_TIMES * highestMiB ? limitMiB : undefined;
  const x = scaleLinear([0, trend.to.requests], [left, right]).nice(ticks);
  const y = scaleLinear([0, 1.05 * Math.max(highestMiB, shownLimitMiB ?? 0)], [bottom, top]).nice(4);
  const line = (through: readonly MemoryPoint[]): string =>
    `M${through.map(({ requests, mib }) => `${x(requests).toFixed(1)} ${y(mib).toFixed(1)}`).join('L')}`;

  const axes = [
    y
      .ticks(4)
      .map(
        (mib) =>
          markup`<path class="grid" d="M${left} ${y(mib)}H${right}"/><text class="value" x="${left - 6}" y="${y(mib) + 3.5}">${formatNumber(mib)}</text>`,
      ),
    x
      .ticks(ticks)
      .map((count) => markup`<text class="tick" x="${x(count)}" y="${bottom + 16}">${formatNumber(count)}</text>`),
    markup`<text class="lane tick" x="${(left + right) / 2}" y="${BOX.height - 6}">Requests answered</text>`,
    markup`<text class="lane tick" transform="translate(14 ${(top + bottom) / 2}) rotate(-90)">Memory (MiB)</text>`,
  ];
  const key = (className: string, atX: number, label: string, atY = 0): Markup =>
    markup`<path class="${className}" d="M${atX} ${atY + 11}h22"/><text x="${atX + 28}" y="${atY + 15}">${label}</text>`;
  const legend = [
    key('series', left, 'Measured'),
    key('fit', left + 110, 'Fitted to the second half'),
    limitMiB !== undefined &&
      key(
        'limit',
        left + limitKey.x,
        `Limit: ${formatMiB(limitMiB)}${shownLimitMiB ? '' : ', above the chart'}`,
        limitKey.y,
      ),
  ];
  const limit = shownLimitMiB !== undefined && markup`<path class="limit" d="M${left} ${y(shownLimitMiB)}H${right}"/>`;
  return markup`<svg class="picture ${layout}" role="img" aria-label="Memory against requests answered. ${captionOf(chart)}" viewBox="0 0 ${width} ${BOX.height}">${axes}${legend}${limit}<path class="fit" d="${line([trend.from, trend.to])}"/><path class="series" d="${line(points)}"/></svg>`;
}

function captionOf({ answer, trend, limitMiB }: MemoryChart): string {
  const requests = countRequests(trend.to.requests);
  if (answer === 'grows')
    return `Memory grows by ${describeSlope(trend)}; at this rate, ${describeOutlook(trend, limitMiB)}.`;
  return answer === 'level'
    ? `Memory was level at ${formatMiB(trend.to.mib)} after ${requests}.`
    : `Memory still rose by ${describeSlope(trend)}. ${requests} are too few to tell a leak from a warm-up.`;
}
