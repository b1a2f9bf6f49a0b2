/** Files whose names differ from run to run, by a date or an id, are compared under one name with `*` in that place. */

import { group, intersection } from 'd3-array';
import type { Content, Contents } from '../../../core/world/data.js';
import { agree, learnMask, type Mask, VALUES_IN_NAME } from './masks.js';

/** The files under each name. */
export type Places = ReadonlyMap<string, readonly Content[]>;

/** The first set has the contents after one clean run, in each round, and the second after two. */
export function learnPlaces(sets: readonly (readonly Contents[])[]): (contents: Contents) => Places {
  const names = sets.map((samples) => samples.map((contents) => [...contents.keys()]));
  const byFields = learnMask(names, VALUES_IN_NAME);
  const [ofSingleRuns = []] = names;
  const placeOf = agree(ofSingleRuns, byFields) ? byFields : byFolder(ofSingleRuns);
  return (contents) =>
    new Map(
      [...group(contents, ([name]) => placeOf(name))].map(([place, files]) => [
        place,
        files.map(([, content]) => content),
      ]),
    );
}

/** For names with no steady form. What follows the last folder that every run has is masked, but for its ending. */
function byFolder([first = [], ...others]: readonly (readonly string[])[]): Mask {
  const prefixesOf = (name: string): string[] =>
    name.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'));
  const steady = intersection(first.flatMap(prefixesOf), ...others.map((names) => names.flatMap(prefixesOf)));
  return (name) => {
    const known = prefixesOf(name).findLast((prefix) => steady.has(prefix));
    return known === name ? name : `${known === undefined ? '' : `${known}/`}*${/\.[a-z]+$/.exec(name)?.[0] ?? ''}`;
  };
}
