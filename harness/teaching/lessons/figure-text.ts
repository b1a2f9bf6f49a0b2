import { BadInputError } from '../../core/primitives/bad-input.js';
import {
  type Dimension,
  DURATION,
  IN_METRIC_UNITS,
  metricAmountOf,
  RATE,
  SIZE,
  splitQuantity,
} from '../../core/primitives/units.js';
import type { MetricValue } from '../../judge/metric.js';
import type { Locale } from '../../output/timeline/locales/locale.js';
import { withUnit, writeNumber, writePhrase, writeSetting, writeValue } from '../../output/timeline/locales/write.js';
import type { Figure } from './figures.js';
import type { MarkerOptions } from './marker-words.js';

/** A figure as plain text, in the form that a marker's options ask for. */
export function figureText(figure: Figure, options: MarkerOptions, locale: Locale): string {
  switch (figure.kind) {
    case 'number':
      if (figure.name) checkForm(figure.name, /(Ms|MiB)$/.exec(figure.name)?.[0].replace('Ms', 'ms'), options);
      return numberText(figure.ends, { ...options, digits: options.digits ?? figure.metric?.digits }, locale);
    case 'setting':
      return figure.values.map((value) => settingText(value, options, locale)).join(listSeparator(locale));
    case 'phrases':
      return figure.phrases.map((phrase) => writePhrase(phrase, locale)).join(', ');
    case 'findings':
      return figure.codes.join(', ') || locale.words.none;
    case 'finding':
      return writeValue(figure.found !== undefined, locale);
  }
}

/** Where the comma is the decimal sign, a list of numbers needs another. */
const listSeparator = (locale: Locale): string => (writeNumber(0.5, locale).includes(',') ? '; ' : ', ');

/** `ends` are in the units of metrics. */
function numberText(
  ends: readonly MetricValue[],
  { digits, unit, percent, bare }: MarkerOptions,
  locale: Locale,
): string {
  const write = (value: MetricValue): string => {
    if (typeof value !== 'number') return writeValue(value, locale);
    if (percent) return bare ? writeNumber(value * 100, locale, digits) : writeNumber(value, locale, digits, 'percent');
    return writeNumber(value / (IN_METRIC_UNITS.get(unit ?? '') ?? 1), locale, digits);
  };
  const text = [...new Set(ends.map(write))].join('–');
  return unit && !bare && typeof ends[0] === 'number' ? withUnit(text, unit, locale) : text;
}

function settingText(value: string | number | boolean, options: MarkerOptions, locale: Locale): string {
  if (options.unit || typeof value === 'string') checkForm(`"${value}"`, splitQuantity(String(value))?.unit, options);
  if (typeof value !== 'string') return numberText([value], options, locale);
  const [written, amount] = [splitQuantity(value), metricAmountOf(value)];
  if (!written || amount === undefined) return writeSetting(value, locale);
  return numberText([amount], { ...options, unit: options.unit ?? written.unit }, locale);
}

/** `own` is the unit that the figure has, if any. */
function checkForm(subject: string, own: string | undefined, { unit, percent }: MarkerOptions): void {
  const dimensionOf = (name = ''): Dimension | undefined =>
    [DURATION, SIZE, RATE].find(({ units, aliases }) => name in units || name in aliases);
  if (!percent && (unit === undefined || dimensionOf(unit) === dimensionOf(own))) return;
  const noun = dimensionOf(own)?.noun;
  throw new BadInputError(
    `${subject} is ${noun ? `a ${noun}` : 'a count or a word'}, so ${percent ? 'percent' : `unit=${unit}`} does not fit. Leave it out, or derive a figure with =.`,
  );
}
