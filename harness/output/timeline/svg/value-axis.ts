import type { ScaleLinear } from 'd3-scale';
import { type Markup, markup } from '../markup.js';
import type { Frame } from './frame.js';

export function valueAxis(y: ScaleLinear<number, number>, { left, right, locale }: Frame): Markup {
  const write = (value: number): string =>
    value.toLocaleString(locale.tag, { notation: value >= 10_000 ? 'compact' : 'standard' });
  return markup`${y
    .ticks(2)
    .map(
      (value) =>
        markup`<path class="grid" d="M${left} ${y(value)}H${right}"/><text class="value" x="${left - 6}" y="${y(value) + 3.5}">${write(value)}</text>`,
    )}`;
}
