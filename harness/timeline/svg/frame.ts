import type { ScaleLinear } from 'd3-scale';
import type { Locale } from '../locales.js';
import type { Markup } from '../markup.js';
import type { Timeline } from '../timeline.js';

/** About how wide one character of a label is. */
export const CHARACTER_PX = 6.4;

/** What every lane is drawn into. */
export interface Frame {
  readonly timeline: Timeline;
  readonly locale: Locale;
  /** From time to pixels. It clamps, so what runs out of view ends at the edge. */
  readonly x: ScaleLinear<number, number>;
  readonly left: number;
  readonly right: number;
  /** In a page, where a pointer needs something wider than a line to find. */
  readonly interactive?: boolean;
  isInView(fromMs: number, toMs?: number): boolean;
}

/** One horizontal band of the picture. It draws from y = 0, and is left out if it has nothing to show. */
export type Lane = (
  frame: Frame,
) => { readonly title: string; readonly height: number; readonly body: Markup } | undefined;
