import { tickStep, ticks } from 'd3-array';
import { scaleUtc } from 'd3-scale';
import type { Span } from '../../core/primitives/span.js';
import type { Locale } from './locales/locale.js';
import { withUnit } from './locales/write.js';

export interface Tick {
  readonly atMs: number;
  readonly label: string;
}

const UNITS = Object.entries({ d: 86_400_000, h: 3_600_000, min: 60_000, s: 1000 });

/** From this many of a unit on, a time is written with the larger units too. */
const MOST_OF_A_UNIT = 1000;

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
  const isFarIn = toMs / unitMs >= MOST_OF_A_UNIT && unit !== 'ms';
  // Labels in several units are longer, so there are fewer.
  const range = [fromMs / unitMs, toMs / unitMs, isFarIn ? Math.max(1, count / 2) : count] as const;
  const digits = Math.max(0, -Math.floor(Math.log10(tickStep(...range))));
  const write = (amount: number, name: string): string =>
    withUnit(amount.toLocaleString(locale.tag, { maximumFractionDigits: digits }), name, locale);
  return ticks(...range).map((amount) => ({
    atMs: amount * unitMs,
    label:
      amount === 0
        ? '0'
        : isFarIn
          ? partsOf(amount * unitMs, unitMs)
              .map((part) => write(...part))
              .join(' ')
          : write(amount, unit),
  }));
}

/** 259,220 s as 3 d and 20 s. The last part is in the unit of `smallestMs`. */
function partsOf(totalMs: number, smallestMs: number): [amount: number, unit: string][] {
  let leftMs = totalMs;
  return UNITS.filter(([, sizeMs]) => sizeMs >= smallestMs).flatMap(([unit, sizeMs]): [number, string][] => {
    const amount = sizeMs === smallestMs ? leftMs / sizeMs : Math.floor(leftMs / sizeMs);
    leftMs -= amount * sizeMs;
    return amount > 0 ? [[amount, unit]] : [];
  });
}
