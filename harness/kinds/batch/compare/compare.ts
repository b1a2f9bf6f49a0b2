/**
 * Holds what interrupted rounds left against what clean ones did. An interruption may come once the work is done, so a
 * round may leave what one clean run leaves, or what two leave, but no mixture of the two.
 */

import { union } from 'd3-array';
import { mapDefined } from '../../../core/primitives/amounts.js';
import { firstFew } from '../../../core/primitives/format.js';
import type { Contents } from '../../../core/world/data.js';
import type { BatchEvents } from '../events.js';
import { isCompared } from './figures.js';
import { isResult } from './logs.js';
import type { Mask } from './masks.js';
import { isExcluded, isScratch, isTemporary } from './names.js';
import { learnPlaces } from './places.js';
import { Reference } from './reference.js';

/** What is there after one run from the prepared state, and after a second. */
export interface CleanRound {
  readonly once: Contents;
  readonly twice: Contents;
}

export interface Observed {
  readonly before: Contents;
  /** At least two. */
  readonly clean: readonly CleanRound[];
  /** What each interrupted round left. */
  readonly left: readonly Contents[];
  readonly exclude: readonly string[];
  /** Hides secrets. */
  readonly mask: Mask;
}

export interface Comparison {
  /** For each of `left`, as sentences without a full stop. */
  readonly differences: readonly (readonly string[])[];
  readonly overview: BatchEvents['compared'];
}

const MOST_NAMED = 5;

export function compare({ exclude, mask, ...observed }: Observed): Comparison {
  const kept = (contents: Contents): Contents =>
    new Map([...contents].filter(([name]) => !isScratch(name) && !isExcluded(name, exclude)));
  const clean = [observed.clean.map(({ once }) => kept(once)), observed.clean.map(({ twice }) => kept(twice))];
  const placesOf = learnPlaces(clean);
  const [onces = [], twices = []] = clean.map((set) => set.map(placesOf));
  const reference = new Reference({ before: placesOf(kept(observed.before)), onces, twices }, mask);
  const left = observed.left.map((contents) => placesOf(kept(contents)));

  const { results, logs } = reference;
  const compared = results.filter((place) => !logs.has(place));
  const ofClean = union(...observed.clean.flatMap(({ once, twice }) => [once.keys(), twice.keys()]));
  const leftovers = union(
    ...left.map((places) => [...places.keys()].filter((place) => reference.isLeftover(place))),
    ...observed.left.map((contents) => [...contents.keys()].filter((name) => isTemporary(name) && !ofClean.has(name))),
  );
  const named = (names: Iterable<string>): string[] => firstFew([...names].map(mask), MOST_NAMED);
  const differences = left.map((places) => named(reference.differencesOf(places)));
  const doubts = left.map((places, index) => (differences[index]?.length ? [] : reference.doubtsAbout(places)));
  return {
    differences,
    overview: {
      results: results.filter((place) => isResult(logs.get(place)) && !reference.likenessOf(place).isBlind).length,
      varying: named(compared.filter((place) => place.includes('*') || reference.likenessOf(place).varies)),
      changedBySecondRun: named(reference.changedBySecondRun.filter((place) => isResult(logs.get(place)))),
      leftovers: named(leftovers),
      doubts: named(doubts.find(({ length }) => length > 0) ?? []),
      notCompared: named([
        ...[...logs].map(
          ([place, { figures }]) =>
            `${place} (taken for a log of the runs${figures.some(isCompared) ? ', but for the numbers that a second run keeps or doubles' : ''})`,
        ),
        ...compared.flatMap(
          (place) => mapDefined(reference.likenessOf(place).limit, (limit) => `${place} (${limit})`) ?? [],
        ),
      ]),
    },
  };
}
