/** Reports changes to the files of a folder as they happen. Node 20's recursive watch lags, and throws on a file that has just gone. */

import { existsSync, type FSWatcher, readdirSync, watch } from 'node:fs';
import { join, relative } from 'node:path';
import { isFolder } from '../os/files.js';
import { mayBeState } from './state-files.js';

const MOST_FOLDERS = 200;
const MOST_CHANGES = 500;

/** A label is as in "write db/schema". Writes in a row to one file are one change. Returns what stops the watch. */
export function watchFolder(root: string, changed: (label: string) => void): () => void {
  const watchers = new Map<string, FSWatcher>();
  let [count, last] = [0, ''];

  const report = (verb: 'create' | 'write' | 'remove', path: string): void => {
    const name = relative(root, path);
    if (!mayBeState(`/${name}`)) return;
    const label = `${verb} ${name}`;
    if (label !== last && ++count <= MOST_CHANGES) changed(label);
    last = label;
    if (verb === 'create' && isFolder(path)) add(path, true);
  };
  const add = (folder: string, isNew: boolean): void => {
    if (watchers.has(folder) || watchers.size >= MOST_FOLDERS) return;
    try {
      const watcher = watch(folder, (type, name) => {
        const path = join(folder, name ?? '');
        report(type === 'change' ? 'write' : existsSync(path) ? 'create' : 'remove', path);
      });
      watchers.set(folder, watcher);
      watcher.on('error', () => watcher.close());
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = join(folder, entry.name);
        // What a new folder got before its watch began.
        if (isNew) report('create', path);
        else if (entry.isDirectory() && mayBeState(`/${entry.name}`)) add(path, false);
      }
    } catch {
      // The folder has gone again, or is another user's. Its changes are then no moments for a kill.
    }
  };
  add(root, false);
  return () => {
    for (const watcher of watchers.values()) watcher.close();
  };
}
