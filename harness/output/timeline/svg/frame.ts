import type { ScaleLinear } from 'd3-scale';
import type { Locale } from '../locales/locale.js';
import type { Markup } from '../markup.js';
import type { Timeline } from '../timeline.js';

/** About how wide one character of a label is. */
export const CHARACTER_PX = 6.4;

/** What every lane is drawn into. */
export interface Frame {
  readonly timeline: Timeline;
  readonly locale: Locale;
  /** Maps time to pixels, clamped to the edges of the view. */
  readonly x: ScaleLinear<number, number>;
  readonly left: number;
  readonly right: number;
  /** Adds hover targets wider than the lines, for an HTML page. */
  readonly interactive?: boolean;
  isInView(fromMs: number, toMs?: number): boolean;
}

/** Draws one horizontal band of the timeline, from y = 0. Returns undefined if there is nothing to show. */
export type Lane = (
  frame: Frame,
) => { readonly title: string; readonly height: number; readonly body: Markup } | undefined;

/** Shortened to the room that there is, so that no label runs off a narrow screen. */
export function fitted(label: string, widthPx: number): string {
  const most = Math.floor(widthPx / (CHARACTER_PX + 0.4));
  return label.length > most ? `${label.slice(0, Math.max(1, most - 1))}…` : label;
}
