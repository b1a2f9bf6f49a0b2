/** How alike two versions of one file must be: as alike as the clean runs left it. The order of lines never counts. */

import { sum } from 'd3-array';
import { formatNumber, pluralise } from '../../../core/primitives/format.js';
import { tally } from '../../../core/primitives/statistics.js';
import type { Content } from '../../../core/world/data.js';
import { agree, learnMask, type Mask, type Samples, VALUES_IN_LINE, withoutTimes } from './masks.js';

/** Several, if their names differ only by a date or an id. */
export type Files = readonly Content[];

export interface Likeness {
  /** Completes "NAME …". Undefined if the two are alike. */
  difference(found: Files, clean: Files): string | undefined;
  /** Clean runs differ, if only in the order of their lines. */
  readonly varies?: boolean;
  /** What is left out beyond single values, and why. */
  readonly limit?: string;
  /** Nothing can be compared, so `difference` never finds any. */
  readonly isBlind?: true;
}

const LONGEST_EXAMPLE = 100;
/** A packed file with a time in it changes its size a little. */
const SIZE_TOLERANCE = { share: 0.1, bytes: 64 } as const;

export const linesOf = (files: Files): readonly string[] =>
  files.length === 1 ? (files[0]?.lines ?? []) : files.flatMap(({ lines }) => lines);
export const stampOf = (files: Files = []): string => String(files.map(({ digest }) => digest).sort());

/** One set has the file's versions after one clean run, and the other after two. `hide` masks secrets. */
export function learnLikeness(sets: readonly (readonly Files[])[], hide: Mask): Likeness {
  const all = sets.flat(2);
  const unread = all.find((each) => each.unread)?.unread;
  if (unread) return { difference: () => undefined, isBlind: true, limit: unread };
  const isBinary = all.some(({ bytes }) => bytes !== undefined);
  if (sets.every((set) => new Set(set.map(stampOf)).size <= 1))
    return { difference: isBinary ? byBytes : byLines(withoutTimes, hide) };
  if (isBinary)
    return { difference: bySize, varies: true, limit: 'but for its size, since clean runs leave different bytes' };

  const samples: Samples[] = sets.map((set) => set.map((files) => linesOf(files).map(withoutTimes)));
  const allAgree = (mask: Mask): boolean => samples.every((set) => agree(set, mask));
  if (allAgree(String)) return { difference: byLines(withoutTimes, hide), varies: true };
  const learnt = learnMask(samples, VALUES_IN_LINE);
  if (allAgree(learnt)) return { difference: byLines((line) => learnt(withoutTimes(line)), hide), varies: true };
  return allAgree(() => '')
    ? {
        difference: byLines(() => '', hide),
        varies: true,
        limit: 'but for its number of lines, since clean runs leave different ones',
      }
    : {
        difference: () => undefined,
        isBlind: true,
        varies: true,
        limit: 'clean runs leave different numbers of lines',
      };
}

const sizeOf = (files: Files): number => sum(files, ({ bytes, lines }) => bytes ?? lines.join('\n').length);

const sizes = (found: Files, clean: Files): string =>
  `has ${pluralise(sizeOf(found), 'byte')}, where a clean run leaves ${formatNumber(sizeOf(clean))}`;

function byBytes(found: Files, clean: Files): string | undefined {
  if (stampOf(found) === stampOf(clean)) return undefined;
  return sizeOf(found) === sizeOf(clean) ? 'has other bytes than a clean run leaves' : sizes(found, clean);
}

function bySize(found: Files, clean: Files): string | undefined {
  const tolerance = Math.max(SIZE_TOLERANCE.bytes, SIZE_TOLERANCE.share * sizeOf(clean));
  return Math.abs(sizeOf(found) - sizeOf(clean)) > tolerance ? sizes(found, clean) : undefined;
}

/** Those of `lines` that `others` do not have, or have less often. */
function surplus(lines: readonly string[], others: readonly string[], mask: Mask): string[] {
  if (others.length === 0) return [...lines];
  const left = new Map(tally(others.map(mask)));
  return lines.filter((line) => {
    const key = mask(line);
    const count = left.get(key) ?? 0;
    left.set(key, count - 1);
    return count <= 0;
  });
}

/** A secret is masked before the line is cut, since part of one would not be recognised. */
export function quoted(line: string, hide: Mask): string {
  const text = hide(line);
  return `\`${text.length > LONGEST_EXAMPLE ? `${text.slice(0, LONGEST_EXAMPLE)}…` : text}\``;
}

function byLines(mask: Mask, hide: Mask): Likeness['difference'] {
  const example = ([line = '', ...more]: readonly string[]): string =>
    `${more.length > 0 ? ', such as' : ':'} ${quoted(line, hide)}`;
  return (foundFiles, cleanFiles) => {
    const [found, clean] = [linesOf(foundFiles), linesOf(cleanFiles)];
    // Masking is slow, and most lines are equal without it.
    const [onlyFound, onlyClean] = [surplus(found, clean, String), surplus(clean, found, String)];
    const [extra, missing] = [surplus(onlyFound, onlyClean, mask), surplus(onlyClean, onlyFound, mask)];
    const known = new Set(extra.length > 0 ? clean.map(mask) : []);
    const kinds = [
      ['repeated', extra.filter((line) => known.has(mask(line)))],
      ['new', extra.filter((line) => !known.has(mask(line)))],
      ['missing', missing],
    ] as const;
    const parts = kinds.flatMap(([kind, lines]) =>
      lines.length > 0 ? `${formatNumber(lines.length)} ${kind}${example(lines)}` : [],
    );
    if (parts.length === 0) return undefined;
    const where = found.length === clean.length ? '' : `, where a clean run leaves ${formatNumber(clean.length)}`;
    return `has ${pluralise(found.length, 'line')}${where} (${parts.join('; ')})`;
  };
}
