/** Learns which values differ between clean runs, such as times and random ids, and leaves just those out. */

import { intersection, union } from 'd3-array';

export type Mask = (text: string) => string;

/** The texts that each of several runs gave, which would all be the same if nothing varied. */
export type Samples = readonly (readonly string[])[];

export const VALUES_IN_LINE = /[^\s,;:="'|(){}[\]<>]+/g;
export const VALUES_IN_NAME = /[^\s./_()-]+/g;

/** A word of hexadecimal letters may be part of a random id. */
const isWord = (value: string): boolean => /^[\p{L}_-]+$/u.test(value) && !/^[a-f]+$/.test(value);

/** These can be equal in clean runs by chance, and differ in a rerun. */
const TIMES = [
  /(?<!\d)(\d\d?:\d\d?:\d\d?(\.\d+)?|\d\d:\d\d)(?!\d)/g,
  /(?<![\w.])\d+(\.\d+)? ?(ms|s|secs?|seconds?)\b/g,
  /(?<=([Tt]ook|[Ee]lapsed|[Dd]uration|[Ss]econds|_ms|[a-z]Ms)\W{1,4})\d+(\.\d+)?/g,
];

export const withoutTimes: Mask = (line) => TIMES.reduce((text, time) => text.replace(time, '*'), line);

const asBag = (texts: readonly string[]): string => texts.toSorted().join('\n');

export const agree = (samples: Samples, mask: Mask): boolean =>
  new Set(samples.map((each) => asBag(each.map(mask)))).size <= 1;

/**
 * Texts with the same words and punctuation have one form, and the other values are its fields. A field is masked if the
 * samples of any set disagree on its values. The others stay, so that a record is still known by its customer, say.
 */
export function learnMask(sets: readonly Samples[], values: RegExp): Mask {
  const wordsIn = (texts: readonly string[]): string[] =>
    texts.flatMap((text) => text.match(values)?.filter(isWord) ?? []);
  const words = union(...sets.map(([first = [], ...others]) => intersection(wordsIn(first), ...others.map(wordsIn))));
  const formOf = (text: string): string => text.replace(values, (value) => (words.has(value) ? value : '\0'));

  const fieldsOf = (texts: readonly string[]): Map<string, string[]> => {
    const fields = new Map<string, string[]>();
    for (const text of texts) {
      const form = formOf(text);
      for (const [index, value] of (text.match(values) ?? []).entries())
        if (!words.has(value) && !fields.get(`${index} ${form}`)?.push(value)) fields.set(`${index} ${form}`, [value]);
    }
    return fields;
  };
  const varying = new Set(
    sets.flatMap((samples) => {
      const all = samples.map(fieldsOf);
      const fields = [...union(...all.map((each) => each.keys()))];
      return fields.filter(
        (field) =>
          !agree(
            all.map((each) => each.get(field) ?? []),
            String,
          ),
      );
    }),
  );

  return (text) => {
    const form = formOf(text);
    let index = 0;
    return text.replace(values, (value) => (varying.has(`${index++} ${form}`) ? '*' : value));
  };
}
