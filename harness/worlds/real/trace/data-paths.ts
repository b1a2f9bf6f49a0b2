/** Tells which paths of a trace lie in the data, and what they were at that point of the trace. */

import { readlinkSync } from 'node:fs';
import { asBytes, topOf } from './listing.js';
import { type Model, nodeAt } from './model.js';

const MOST_SYMLINKS = 40;

/** In `{dir}`, these are exitdrill's files and the folders of presets. */
export const isOurs = (name: string): boolean => name.startsWith('.exitdrill-');

export class DataPaths {
  /** The names at the top of the data that any call has used. */
  readonly used = new Set<string>();
  readonly temporary = new Set<string>();
  readonly #root: string;

  /** `root` is where the worker sees its data, with no symlink in it. */
  constructor(root: string) {
    this.#root = root;
  }

  /** The path from the data folder, for one that `resolve` or the kernel gave. Undefined outside the data. */
  inData(path: string): string | undefined {
    const own = `${path}/`.startsWith(`${this.#root}/`) ? path.slice(this.#root.length + 1) : undefined;
    if (own === undefined || isOurs(own)) return undefined;
    this.used.add(topOf(own));
    return own;
  }

  resolve(model: Model, path: string, followsLast = false): string {
    const rest = path.split('/').filter(Boolean);
    let [resolved, symlinks] = ['', 0];
    for (let name = rest.shift(); name !== undefined; name = rest.shift()) {
      if (name === '.') continue;
      const next = name === '..' ? resolved.slice(0, resolved.lastIndexOf('/')) : `${resolved}/${name}`;
      const target = rest.length > 0 || followsLast ? this.#targetOf(model, next) : undefined;
      if (target === undefined || ++symlinks > MOST_SYMLINKS) resolved = next;
      else {
        if (target.startsWith('/')) resolved = '';
        rest.unshift(...target.split('/').filter(Boolean));
      }
    }
    return resolved;
  }

  #targetOf(model: Model, path: string): string | undefined {
    const own = this.inData(path);
    if (own !== undefined) {
      const node = nodeAt(model, own);
      return node?.kind === 'symlink' ? node.target : undefined;
    }
    try {
      return path.startsWith('/proc/') ? undefined : readlinkSync(asBytes(path), 'latin1');
    } catch {
      return undefined;
    }
  }
}
