/** Reads a real folder, and makes it match a listing. No symlink is ever followed. */

import {
  chmodSync,
  lchownSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { rollup } from 'd3-array';
import { LIMITS } from '../../../core/config/limits.js';
import { formatNumber } from '../../../core/primitives/format.js';

export type Entry =
  | { readonly kind: 'file'; readonly mode: number; readonly bytes: Buffer }
  | { readonly kind: 'folder'; readonly mode: number }
  | { readonly kind: 'symlink'; readonly target: string };

/** By path, a folder before what it holds. The hard links of a file share one entry. Sockets and pipes are left out. */
export type Listing = ReadonlyMap<string, Entry>;

/** Whether a name at the top of the folder is looked at. */
export type Includes = (name: string) => boolean;

/** The changes to files cannot be recorded, or undone. The message has the fix, and no full stop. */
export class DiskProblem extends Error {}

export const TOO_LARGE = `worker.data is over the limit of ${LIMITS.dataBytes / 2 ** 20} MiB or ${formatNumber(LIMITS.dataFiles)} files. Name a smaller folder, or start from less data`;

/** Paths here are Latin-1, one character to a byte. */
export const asBytes = (path: string): Buffer => Buffer.from(path, 'latin1');
export const asLatin1 = (text: string): string => Buffer.from(text).toString('latin1');
export const asText = (path: string): string => asBytes(path).toString();

/** A running program may remove a file while the folder is being read. */
function unlessGone<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

/** Throws as soon as the folder is past a limit. */
export function statsBelow(root: string, includes: Includes): Map<string, Stats> {
  const found = new Map<string, Stats>();
  let bytes = 0;
  const walk = (prefix: string): void => {
    for (const name of unlessGone(() => readdirSync(asBytes(`${root}/${prefix}`), 'latin1')) ?? []) {
      const path = prefix + name;
      const stats = (prefix !== '' || includes(name)) && unlessGone(() => lstatSync(asBytes(`${root}/${path}`)));
      if (!stats) continue;
      found.set(path, stats);
      bytes += stats.isFile() ? stats.size : 0;
      if (bytes > LIMITS.dataBytes || found.size > LIMITS.dataFiles) throw new DiskProblem(TOO_LARGE);
      if (stats.isDirectory()) walk(`${path}/`);
    }
  };
  walk('');
  return found;
}

export function readListing(root: string, includes: Includes): Listing {
  const listing = new Map<string, Entry>();
  const byInode = new Map<number, Entry>();
  for (const [path, stats] of statsBelow(root, includes)) {
    const entry = byInode.get(stats.ino) ?? unlessGone(() => readEntry(asBytes(`${root}/${path}`), stats));
    if (!entry) continue;
    listing.set(path, entry);
    if (stats.nlink > 1) byInode.set(stats.ino, entry);
  }
  return listing;
}

function readEntry(path: Buffer, stats: Stats): Entry | undefined {
  const mode = stats.mode & 0o7777;
  if (stats.isFile()) return { kind: 'file', mode, bytes: readFileSync(path) };
  if (stats.isSymbolicLink()) return { kind: 'symlink', target: readlinkSync(path, 'latin1') };
  return stats.isDirectory() ? { kind: 'folder', mode } : undefined;
}

function isSame(a: Entry | undefined, b: Entry | undefined): boolean {
  if (a?.kind === 'file') return b?.kind === 'file' && a.bytes.equals(b.bytes);
  if (a?.kind === 'symlink') return b?.kind === 'symlink' && a.target === b.target;
  return a?.kind === b?.kind;
}

export const differences = (a: Listing, b: Listing): string[] =>
  [...new Set([...a.keys(), ...b.keys()])].filter((path) => !isSame(a.get(path), b.get(path)));

export const topOf = (path: string): string => path.split('/', 1)[0] ?? '';

/** `real` is what the folder holds now. A file is replaced and never written to, since it may have a name outside too. */
export function rewrite(root: string, real: Listing, wanted: Listing): void {
  const at = (path: string): Buffer => asBytes(`${root}/${path}`);
  const nameCounts = rollup(
    [...real.values(), ...wanted.values()],
    ({ length }) => length,
    (entry) => entry,
  );
  const kept = new Set<string>();
  const owners = new Map([...real.keys()].map((path) => [path, lstatSync(at(path))]));
  const removed = new Set<string>();
  for (const [path, entry] of real) {
    const other = wanted.get(path);
    if (other && isSame(entry, other) && nameCounts.get(entry) === 1 && nameCounts.get(other) === 1) kept.add(path);
    else {
      if (!removed.has(dirname(path))) rmSync(at(path), { recursive: true });
      removed.add(path);
    }
  }

  const written = new Map<Entry, string>();
  for (const [path, entry] of wanted) {
    if (kept.has(path)) continue;
    const first = written.get(entry);
    if (first !== undefined) linkSync(at(first), at(path));
    else if (entry.kind === 'file') writeFileSync(at(path), entry.bytes, { flag: 'wx' });
    else if (entry.kind === 'folder') mkdirSync(at(path));
    else symlinkSync(asBytes(entry.target), at(path));
    written.set(entry, path);
    // A worker that root starts may have changed to another user.
    const { uid, gid } = owners.get(path) ?? lstatSync(at(dirname(path)));
    if (process.getuid?.() === 0) lchownSync(at(path), uid, gid);
  }
  for (const [entry, path] of [...written].reverse()) if (entry.kind !== 'symlink') chmodSync(at(path), entry.mode);
}
