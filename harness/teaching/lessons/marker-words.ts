import { mapDefined } from '../../core/primitives/amounts.js';
import { BadInputError, type SourceLocation } from '../../core/primitives/bad-input.js';
import { suggest } from '../../core/primitives/suggest.js';
import { IN_METRIC_UNITS } from '../../core/primitives/units.js';

/** The words inside a marker's opening comment. */

export interface MarkerOptions {
  /** Given if the marker asks for the accepted real baseline. */
  readonly real?: { readonly runner?: string };
  /** Each is `key.path=value`. */
  readonly set: readonly string[];
  /** Each is `key.path=a,b,c` or `key.path=LOW..HIGH`. */
  readonly vary: readonly string[];
  readonly digits?: number;
  readonly unit?: string;
  readonly percent?: boolean;
  readonly bare?: boolean;
  readonly suffix?: string;
  readonly rows?: readonly string[];
  readonly columns?: readonly string[];
  readonly chart?: boolean;
  readonly png?: boolean;
}

export interface MarkerWords {
  /** Given in place of names and figures, after `=`. */
  readonly expression?: string;
  readonly names: readonly string[];
  /** Metrics, the keys of settings, findings, sites, or `timeline`. */
  readonly figures: readonly string[];
  readonly options: MarkerOptions;
}

const FLAGS = ['real', 'percent', 'bare', 'chart', 'png'];
const VALUED = ['runner', 'set', 'vary', 'digits', 'unit', 'suffix', 'rows', 'columns'];
const OF_CLAIMS = ['real', 'runner', 'set'];
const MOST_DIGITS = 6;

export const markerError = (place: SourceLocation, message: string): BadInputError =>
  new BadInputError({ place, message });

export function readWords(text: string, place: SourceLocation): MarkerWords {
  if (text.trim().startsWith('=')) {
    const { expression, optionWords } = splitExpression(text.trim().slice(1), place);
    return { expression, names: [], figures: [], options: readOptions(optionWords, place) };
  }
  const [names, figures, ...optionWords] = wordsOf(text, place);
  if (!names || !figures)
    throw markerError(
      place,
      'a marker needs an experiment and a metric, as in <!-- exitdrill graceful-50ms dropped -->.',
    );
  return { names: names.split(','), figures: figures.split(','), options: readOptions(optionWords, place) };
}

export function readClaim(text: string, place: SourceLocation): { expression: string; options: MarkerOptions } {
  const { expression, optionWords } = splitExpression(text, place);
  const other = optionWords.find((word) => !OF_CLAIMS.includes(optionName(word)));
  if (other) throw markerError(place, `"${other}" is not an option of a claim. Use one of: ${OF_CLAIMS.join(', ')}.`);
  return { expression, options: readOptions(optionWords, place) };
}

const optionName = (word: string): string => word.replace(/=.*/s, '');

function splitExpression(text: string, place: SourceLocation): { expression: string; optionWords: string[] } {
  const firstOption = new RegExp(`\\s(?:(?:${FLAGS.join('|')})(?!\\S)|[a-z]+=(?!=))`).exec(text)?.index ?? text.length;
  return { expression: text.slice(0, firstOption).trim(), optionWords: wordsOf(text.slice(firstOption), place) };
}

/** Quotes keep spaces within a word. Editors may have curled them. */
function wordsOf(text: string, place: SourceLocation): string[] {
  const parts = text.split(/["“”]/);
  if (parts.length % 2 === 0) throw markerError(place, 'a quote is never closed. Put " after the text.');
  const separated = parts.map((part, index) =>
    index % 2 === 1 ? part : part.replace(/\s+/g, '\0').replace(/\0?,\0?/g, ','),
  );
  return separated.join('').split('\0').filter(Boolean);
}

function readOptions(words: readonly string[], place: SourceLocation): MarkerOptions {
  for (const word of words) {
    const name = optionName(word);
    if (FLAGS.includes(word) || (VALUED.includes(name) && word.length > name.length + 1)) continue;
    if (VALUED.includes(name))
      throw markerError(place, `${name} needs a value. Write ${name}=… with no spaces round the sign.`);
    throw markerError(
      place,
      `"${word}" is not an option of a marker. Put commas between metrics. ${suggest(name, [...FLAGS, ...VALUED])}`,
    );
  }
  const all = (name: string): string[] =>
    words.flatMap((word) => (optionName(word) === name ? word.slice(name.length + 1) : []));
  const [runner, digits, unit, suffix, rows, columns] = ['runner', 'digits', 'unit', 'suffix', 'rows', 'columns'].map(
    (name) => all(name).at(-1),
  );
  const [real, percent, bare, chart, png] = FLAGS.map((flag) => words.includes(flag));
  const [set, vary] = [all('set'), all('vary')];
  const labels = (list: string): string[] => list.split(';').map((label) => label.trim());
  if (digits !== undefined && !(/^\d$/.test(digits) && Number(digits) <= MOST_DIGITS))
    throw markerError(place, `digits=${digits} does not fit. Write a whole number from 0 to ${MOST_DIGITS}.`);
  if (unit !== undefined && !IN_METRIC_UNITS.has(unit))
    throw markerError(
      place,
      `"${unit}" is not a unit of time, size or rate. Type other words after the marker. ${suggest(unit, [...IN_METRIC_UNITS.keys()])}`,
    );
  if (unit && percent) throw markerError(place, 'a percentage has no unit. Keep one of percent and unit=.');
  if ((real || runner) && set.length + vary.length > 0)
    throw markerError(place, 'a baseline holds the figures of one setting only. Leave out "real" to simulate another.');
  return {
    real: real || runner ? { runner } : undefined,
    set,
    vary,
    digits: mapDefined(digits, Number),
    unit,
    percent,
    bare,
    suffix,
    rows: mapDefined(rows, labels),
    columns: mapDefined(columns, labels),
    chart,
    png,
  };
}
