/** Names a file in a step's label, so that every request and every run gets the same name. */

import { withoutIds } from '../without-ids.js';
import { asText } from './listing.js';

/** SQLite writes this index through a mapping, and rebuilds it from the log after a crash. */
export const isSqliteIndex = (path: string): boolean => path.endsWith('-shm');

/** A random name may have no digit. `mkstemp` and its kin are known by how they make a file: new, and private. */
export function isTemporary(path: string, kind: 'file' | 'folder', mode: number): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (kind === 'folder') return mode === 0o700 && /^tmp\w{8}$|(?=.*[A-Z])[A-Za-z\d]{6}$/.test(name);
  return mode === 0o600 && /\w{6}/.test(name) && !/\.(lock|pid)$/.test(name);
}

/** `temporary` has the paths for which `isTemporary` held. */
export function labelOfPath(path: string, temporary: ReadonlySet<string>): string {
  const names = path.split('/');
  const labels = names.map((name, index) => {
    if (temporary.has(names.slice(0, index + 1).join('/'))) return '(temporary)';
    // Stores spread their files over folders that are named by the start of a hash.
    if (/^(?!db)[\da-f]{2}$/.test(name)) return '*';
    return asText(name)
      .replace(/[\w%+@-]+/g, (part) => (/^(sqlite3|db3)(-[a-z]+)?$/.test(part) ? part : withoutIds(part)))
      .replace(/\*(\.\*)+/g, '*')
      .replace(/[\p{C}\p{Zl}\p{Zp}`]/gu, '?');
  });
  return labels.join('/') || '.';
}
