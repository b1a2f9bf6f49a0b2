import { ticks } from 'd3-array';
import { scaleUtc } from 'd3-scale';
import type { Span } from '../primitives/span.js';
import type { Locale } from './locales/locale.js';
import { withUnit, writeNumber } from './locales/write.js';

export interface Tick {
  readonly atMs: number;
  readonly label: string;
}

const UNITS = Object.entries({ d: 86_400_000, h: 3_600_000, min: 60_000, s: 1000 });

/** Round times in the largest unit that suits the view, or dates if times count from `originMs`. */
export function timeTicks({ fromMs, toMs }: Span, count: number, locale: Locale, originMs?: number): Tick[] {
  if (originMs !== undefined) {
    const dates = scaleUtc([originMs + fromMs, originMs + toMs], [0, 1]).ticks(count);
    const day = dates.every((date) => date.getUTCDate() === 1) ? undefined : 'numeric';
    const label = (date: Date): string =>
      date.getUTCHours() + date.getUTCMinutes() > 0
        ? date.toISOString().slice(11, 16)
        : date.toLocaleDateString(locale.tag, { timeZone: 'UTC', month: 'short', day });
    return dates.map((date) => ({ atMs: date.getTime() - originMs, label: label(date) }));
  }
  // Far into a run, a narrow view still reads better in seconds than in millions of milliseconds.
  const [unit, unitMs] = UNITS.find(
    ([name, sizeMs]) => (name === 's' ? toMs : (toMs - fromMs) / 1.5) >= 2 * sizeMs,
  ) ?? ['ms', 1];
  return ticks(fromMs / unitMs, toMs / unitMs, count).map((amount) => ({
    atMs: amount * unitMs,
    label: amount === 0 ? '0' : withUnit(writeNumber(amount, locale), unit, locale),
  }));
}
