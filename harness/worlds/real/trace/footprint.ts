/** What a worker has changed, as far as that needs no model. */

import { lstatSync, type Stats } from 'node:fs';
import { isOurs } from './data-paths.js';
import { asBytes, asLatin1, asText, type Includes, statsBelow, topOf } from './listing.js';

/** These are no files, or are caches that a runtime keeps for itself. */
const NO_DATA =
  /^\/(dev(?!\/shm\/)|proc|sys)\/|\/(__pycache__|hsperfdata_[^/]*|node-compile-cache|\.exitdrill-[^/]*)(\/|$)/;

export const mayHoldData = (path: string): boolean => !NO_DATA.test(path);

export class Footprint {
  readonly #root: string;
  readonly #before: ReadonlyMap<string, Stats> | undefined;
  readonly #outside = new Set<string>();
  /** Files outside the data that the worker removed, if they are locks or it had not written them itself. */
  readonly removed = new Set<string>();

  constructor(folder: string) {
    this.#root = asLatin1(folder);
    this.#before = this.#look((name) => !isOurs(name));
  }

  /** True too for a folder that cannot be read, or is past the limits. */
  hasChanged(includes: Includes = (name) => !isOurs(name)): boolean {
    const [before, now] = [this.#before, this.#look(includes)];
    const stamp = (stats?: Stats): string => `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;
    return (
      !before ||
      !now ||
      [...before.keys(), ...now.keys()].some(
        (path) => includes(topOf(path)) && stamp(before.get(path)) !== stamp(now.get(path)),
      )
    );
  }

  wroteOutside(path: string): void {
    this.#outside.add(path);
  }

  removedOutside(path: string): void {
    const isTemporary = this.#outside.has(path) && !/\b(lock|pid)\b[^/]*$/.test(path);
    if (!isTemporary) this.removed.add(asText(path));
  }

  /** Files outside the data that the worker wrote, and that are still there. */
  get elsewhere(): string[] {
    return [...this.#outside].filter(isRegularFile).map(asText);
  }

  #look(includes: Includes): Map<string, Stats> | undefined {
    try {
      return statsBelow(this.#root, includes);
    } catch {
      return undefined;
    }
  }
}

function isRegularFile(path: string): boolean {
  try {
    return lstatSync(asBytes(path)).isFile();
  } catch {
    return false;
  }
}
