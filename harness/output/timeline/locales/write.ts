import { splitQuantity } from '../../../core/primitives/units.js';
import type { MetricValue } from '../../../judge/metric.js';
import type { Locale } from './locale.js';

/** Writes values in a locale. */

/** With no `digits`, as many decimals as the value has, up to three. */
export function writeNumber(value: number, { tag }: Locale, digits?: number, style?: 'percent'): string {
  const form = { style, minimumFractionDigits: digits, maximumFractionDigits: digits ?? 3 };
  return value.toLocaleString(tag, { ...form, signDisplay: 'negative' });
}

export function writeValue(value: MetricValue, locale: Locale, digits?: number): string {
  if (typeof value === 'boolean') return value ? locale.words.yes : locale.words.no;
  return value === null ? '–' : writeNumber(value, locale, digits);
}

export function withUnit(amount: string, unit: string, { units }: Locale): string {
  return `${amount}${unit.startsWith('/') ? '' : ' '}${units[unit] ?? unit}`;
}

export function writeSetting(value: string | number | boolean, locale: Locale): string {
  if (typeof value !== 'string') return writeValue(value, locale);
  const { amount, unit } = splitQuantity(value) ?? {};
  if (amount !== undefined && unit) return withUnit(writeNumber(amount, locale), unit, locale);
  return Object.hasOwn(locale.settingValues, value) ? `${locale.settingValues[value]}` : value;
}

export function writePhrase(english: string, { phrases }: Locale): string {
  return phrases.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), english);
}

/** A value as it was typed for a sweep or a slider, where numbers and booleans are still text. */
export function writeChoice(text: string, locale: Locale): string {
  if (text === 'true' || text === 'false') return writeValue(text === 'true', locale);
  // A year takes no separator, and other numbers of its length read well without one.
  return /^(\d+\.\d+|\d{5,})$/.test(text) ? writeNumber(Number(text), locale) : writeSetting(text, locale);
}
