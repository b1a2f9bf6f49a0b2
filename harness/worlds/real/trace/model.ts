/** The data folder in memory: as the worker sees it, and as far as it is synced. Plain data, so that it can be cloned. */

import type { Crash } from '../../../core/world/steps.js';
import { bytesOf, type Content, contentOf, copyOf } from './content.js';
import type { Entry, Listing } from './listing.js';

interface Inode {
  mode: number;
  /** Changed since it was last synced. */
  dirty: boolean;
}
export interface FileNode extends Inode {
  readonly kind: 'file';
  readonly content: Content;
  synced: Content;
}
export interface FolderNode extends Inode {
  readonly kind: 'folder';
  readonly names: Map<string, Node>;
  synced: Map<string, Node>;
}
interface SymlinkNode extends Inode {
  readonly kind: 'symlink';
  readonly target: string;
}
export type Node = FileNode | FolderNode | SymlinkNode;

/** A name in a folder, which may be free. */
export interface Slot {
  readonly folder: FolderNode;
  readonly name: string;
}

export interface Model {
  readonly root: FolderNode;
  /** Renames between two folders that are not synced yet. Each survives a power loss whole, or not at all. */
  moves: { readonly node: Node; readonly from: Slot; readonly to: Slot }[];
}

export const newFile = (mode: number, bytes?: Uint8Array): FileNode => {
  const content = contentOf(bytes);
  return { kind: 'file', mode, dirty: false, content, synced: copyOf(content) };
};
export const newFolder = (mode: number): FolderNode => ({
  kind: 'folder',
  mode,
  dirty: false,
  names: new Map(),
  synced: new Map(),
});
export const newSymlink = (target: string): Node => ({ kind: 'symlink', mode: 0o777, dirty: false, target });

/** Everything in the listing counts as synced. */
export function modelOf(listing: Listing): Model {
  const model: Model = { root: newFolder(0o700), moves: [] };
  const nodes = new Map<Entry, Node>();
  for (const [path, entry] of listing) {
    const node = nodes.get(entry) ?? nodeOf(entry);
    nodes.set(entry, node);
    const slot = slotAt(model, path);
    if (slot) setName(slot, node);
  }
  for (const node of allNodes(model)) sync(model, node);
  return model;
}

function nodeOf(entry: Entry): Node {
  if (entry.kind === 'file') return newFile(entry.mode, entry.bytes);
  return entry.kind === 'folder' ? newFolder(entry.mode) : newSymlink(entry.target);
}

/** What a crash would leave. */
export function listingAfter(crash: Crash, { root }: Model): Listing {
  const entries = new Map<Node, Entry>();
  const entryOf = (node: Node): Entry => {
    if (node.kind === 'symlink') return { kind: 'symlink', target: node.target };
    if (node.kind === 'folder') return { kind: 'folder', mode: node.mode };
    return { kind: 'file', mode: node.mode, bytes: bytesOf(crash === 'kill' ? node.content : node.synced) };
  };
  return new Map(
    below(root, crash === 'power-loss-strict' ? 'synced' : 'names').map(([path, node]) => {
      const entry = entries.get(node) ?? entryOf(node);
      entries.set(node, entry);
      return [path, entry];
    }),
  );
}

/** A folder comes before what it holds. */
function below(root: FolderNode, by: 'names' | 'synced'): [path: string, node: Node][] {
  const seen = new Set<Node>();
  const walk = (folder: FolderNode, prefix: string): [string, Node][] =>
    [...folder[by]].flatMap(([name, node]): [string, Node][] => {
      if (node.kind !== 'folder') return [[prefix + name, node]];
      if (seen.has(node)) return [];
      seen.add(node);
      return [[prefix + name, node], ...walk(node, `${prefix}${name}/`)];
    });
  return walk(root, '');
}

export const allNodes = ({ root }: Model): Node[] => [root, ...below(root, 'names').map(([, node]) => node)];

export const pathOfNode = ({ root }: Model, wanted: Node): string | undefined =>
  below(root, 'names').find(([, node]) => node === wanted)?.[0];

/** The path is from the data folder, and leads through no symlink. */
export function nodeAt({ root }: Model, path: string): Node | undefined {
  let node: Node | undefined = root;
  for (const name of path === '' ? [] : path.split('/'))
    node = node?.kind === 'folder' ? node.names.get(name) : undefined;
  return node;
}

export function slotAt(model: Model, path: string): Slot | undefined {
  const cut = path.lastIndexOf('/');
  const folder = nodeAt(model, path.slice(0, Math.max(0, cut)));
  return folder?.kind === 'folder' && path !== '' ? { folder, name: path.slice(cut + 1) } : undefined;
}

export function setName({ folder, name }: Slot, node: Node | undefined): void {
  if (node) folder.names.set(name, node);
  else folder.names.delete(name);
  folder.dirty = true;
}

export function move(model: Model, node: Node, from: Slot, to: Slot): void {
  if (from.folder.names.get(from.name) === node) setName(from, undefined);
  setName(to, node);
  if (from.folder !== to.folder) model.moves.push({ node, from, to });
}

export function sync(model: Model, node: Node): void {
  node.dirty = false;
  if (node.kind === 'file') node.synced = copyOf(node.content);
  if (node.kind !== 'folder') return;
  // A move that is synced takes the earlier moves of that file with it.
  const lastMove = new Map<Node, number>();
  for (const [index, { node: moved, from, to }] of model.moves.entries())
    if (from.folder === node || to.folder === node) lastMove.set(moved, index);
  const isSynced = (moved: Node, index: number): boolean => index <= (lastMove.get(moved) ?? -1);
  for (const [index, { node: moved, from, to }] of model.moves.entries()) {
    if (!isSynced(moved, index)) continue;
    if (from.folder.synced.get(from.name) === moved) from.folder.synced.delete(from.name);
    to.folder.synced.set(to.name, moved);
  }
  model.moves = model.moves.filter((each, index) => !isSynced(each.node, index));
  node.synced = new Map(node.names);
}
