/** Turns the calls of one trace into changes to the model. */

import { readFileSync } from 'node:fs';
import { LIMITS } from '../../../core/config/limits.js';
import { bytesIn, type Call, fileIn, numberIn, pathIn, type Sighting } from './calls.js';
import { bytesOf, resize, writeAt } from './content.js';
import type { DataPaths } from './data-paths.js';
import { isSqliteIndex, isTemporary, labelOfPath } from './file-labels.js';
import { asBytes, asText, DiskProblem, TOO_LARGE } from './listing.js';
import {
  allNodes,
  type FileNode,
  type Model,
  move,
  type Node,
  newFile,
  newFolder,
  newSymlink,
  nodeAt,
  pathOfNode,
  setName,
  slotAt,
  sync,
} from './model.js';
import { absolute, type OpenFile, type TracedProcess, TracedProcesses } from './processes.js';
import { COPIES, OF_NAMES, RESIZES, WRITES } from './strace.js';

export interface Change {
  /** As in "write notes.json". Undefined for a change that is no step. */
  readonly label: string | undefined;
  readonly nodes: readonly Node[];
  apply(): void;
}

export interface ChangeListener {
  /** Must apply the change. */
  changing(change: Change): void;
  changedOutside(path: string, how: 'written' | 'removed'): void;
}

/** The trace does not have the umask. */
const USUAL_UMASK = 0o022;
const modeIn = (arg = ''): number => Number.parseInt(/\b0\d+/.exec(arg)?.[0] ?? '0666', 8);

/** A file of the data. It has no path once its last name is gone. */
interface Target<Kind extends Node = Node> {
  readonly node: Kind;
  readonly path: string | undefined;
}
const isFile = (target: Target | undefined): target is Target<FileNode> => target?.node.kind === 'file';

export class ChangeReader {
  readonly #model: Model;
  readonly #paths: DataPaths;
  readonly #processes: TracedProcesses;
  readonly #listener: ChangeListener;

  constructor(model: Model, paths: DataPaths, cwd: string, listener: ChangeListener) {
    [this.#model, this.#paths, this.#listener] = [model, paths, listener];
    this.#processes = new TracedProcesses(cwd);
  }

  take(call: Sighting): void {
    this.#processes.follow(call);
    if (call.phase === 'began') return;
    const { name, args, result } = call;
    const process = this.#processes.of(call.thread);
    const [a, b, c, d] = args;
    const count = numberIn(result);
    if (WRITES.includes(name)) {
      const offset = name.startsWith('p') ? numberIn(d) : Number.NaN;
      this.#write(
        process,
        a,
        offset,
        count,
        () => bytesIn(b),
        /RWF_D?SYNC/.test(args[4] ?? ''),
        /RWF_APPEND/.test(args[4] ?? ''),
      );
    } else if (name === 'sendfile') this.#copy(process, [b, c], [a], count);
    else if (name === 'copy_file_range') this.#copy(process, [a, b], [c, d], count);
    else if (name === 'ftruncate') this.#resize(this.#changedBy(process, a), numberIn(b));
    else if (name === 'truncate')
      this.#resize(this.#changedAt(this.#resolve(process, undefined, a, true)), numberIn(b));
    else if (name === 'fallocate') this.#allocate(this.#changedBy(process, a), b ?? '', numberIn(c), numberIn(d));
    else if (name === 'fsync' || name === 'fdatasync') this.#sync(this.#targetOf(process, a));
    else if (name === 'sync' || name === 'syncfs') this.#syncAll();
    else if (name === 'fchmod') this.#setMode(this.#targetOf(process, a), b);
    else if (name === 'chmod') this.#setMode(this.#at(this.#resolve(process, undefined, a, true)), b);
    else if (name === 'fchmodat') this.#setMode(this.#at(this.#resolve(process, a, b, true)), c);
    else if (OF_NAMES.includes(name)) this.#takeName(process, withFolders(call), result);
  }

  #takeName(process: TracedProcess, { name, args }: Pick<Call, 'name' | 'args'>, result: string): void {
    const [a, b, c, d, flags = ''] = args;
    const pathOf = (folder?: string, path?: string): string => this.#resolve(process, folder, path);
    if (name === 'open') this.#open(process, result, c ?? '', modeIn(d ?? c));
    else if (name === 'mkdir') this.#create(pathOf(a, b), newFolder(modeIn(c) & ~USUAL_UMASK), true);
    else if (name === 'symlink') this.#create(pathOf(b, c), newSymlink(pathIn(a)));
    else if (name === 'unlink' || name === 'rmdir') this.#remove(pathOf(a, b));
    else if (name === 'rename') this.#rename(pathOf(a, b), pathOf(c, d), flags.includes('RENAME_EXCHANGE'));
    else {
      const from = this.#resolve(process, a, b, flags.includes('AT_SYMLINK_FOLLOW'));
      const fd = pathIn(b) === '' ? a : /^\/proc\/[\w-]+\/fd\/(\d+)$/.exec(from)?.[1];
      const node = fd === undefined ? this.#at(from)?.node : process.files.get(numberIn(fd))?.node;
      if (node) this.#create(pathOf(c, d), node);
      else this.#bringIn(from, pathOf(c, d));
    }
  }

  #open(process: TracedProcess, result: string, flags: string, mode: number): void {
    const named = fileIn(result);
    const isData = named !== undefined && this.#paths.inData(named.path) !== undefined;
    let node = named && this.#at(named.path)?.node;
    if (isData && flags.includes('O_TMPFILE')) node = newFile(mode & ~USUAL_UMASK);
    else if (isData && !node && flags.includes('O_CREAT')) {
      node = newFile(mode & ~USUAL_UMASK);
      this.#create(named.path, node, flags.includes('O_EXCL'));
    } else if (named && !named.deleted && flags.includes('O_TRUNC')) this.#resize(this.#changedAt(named.path), 0);
    process.files.set(numberIn(result), {
      node,
      reads: !flags.includes('O_WRONLY'),
      syncs: /O_D?SYNC/.test(flags),
      appends: flags.includes('O_APPEND'),
      offset: 0,
    });
  }

  /** Without an `offset` of its own, a write moves that of the open file. */
  #write(
    process: TracedProcess,
    fd: string | undefined,
    offset: number,
    count: number,
    read: () => Buffer,
    syncs = false,
    appends = false,
  ): void {
    const target = count > 0 ? this.#changedBy(process, fd) : undefined;
    if (!isFile(target)) return;
    const { node } = target;
    // A descriptor that came over a socket has no known offset. The comparison with the real folder checks this guess.
    const file: Partial<OpenFile> = process.files.get(numberIn(fd)) ?? { appends: !(offset >= 0) };
    const from = file.appends || appends ? node.content.size : offset >= 0 ? offset : (file.offset ?? 0);
    if (from + count > LIMITS.dataBytes) throw new DiskProblem(TOO_LARGE);
    if (!(offset >= 0)) file.offset = from + count;
    this.#change('write', target, () => {
      writeAt(node.content, from, read().subarray(0, count));
      node.dirty = true;
      if (file.syncs || syncs) sync(this.#model, node);
    });
  }

  #copy(
    process: TracedProcess,
    [source, at]: (string | undefined)[],
    [fd, to]: (string | undefined)[],
    count: number,
  ): void {
    const file = process.files.get(numberIn(source));
    const from = at === 'NULL' ? (file?.offset ?? 0) : numberIn(at);
    if (file && at === 'NULL') file.offset += count;
    const whole = (): Buffer =>
      file?.node?.kind === 'file' ? bytesOf(file.node.content) : readFileSync(asBytes(fileIn(source)?.path ?? ''));
    this.#write(process, fd, numberIn(to), count, () => whole().subarray(from));
  }

  #resize(target: Target | undefined, size: number): void {
    if (!isFile(target) || target.node.content.size === size) return;
    if (size > LIMITS.dataBytes) throw new DiskProblem(TOO_LARGE);
    const { node } = target;
    this.#change(size < node.content.size ? 'truncate' : 'extend', target, () => {
      resize(node.content, size);
      // A file system's journal may have the truncation long before the data that follows it.
      if (size < node.synced.size) resize(node.synced, size);
      node.dirty = true;
    });
  }

  #allocate(target: Target | undefined, mode: string, offset: number, length: number): void {
    if (!isFile(target)) return;
    const { node } = target;
    const zeroed = /PUNCH_HOLE|ZERO_RANGE/.test(mode) ? Math.min(length, node.content.size - offset) : 0;
    if (zeroed > 0)
      this.#change('write', target, () => {
        writeAt(node.content, offset, new Uint8Array(zeroed));
        node.dirty = true;
      });
    if (!mode.includes('KEEP_SIZE')) this.#resize(target, Math.max(node.content.size, offset + length));
  }

  #sync(target: Target | undefined): void {
    if (target?.node.dirty) this.#change('sync', target, () => sync(this.#model, target.node));
  }

  #syncAll(): void {
    const nodes = allNodes(this.#model).filter(({ dirty }) => dirty);
    const apply = (): void => {
      for (const node of nodes) sync(this.#model, node);
    };
    if (nodes.length > 0) this.#listener.changing({ label: 'sync everything', nodes, apply });
  }

  #setMode(target: Target | undefined, mode: string | undefined): void {
    if (target) target.node.mode = modeIn(mode);
  }

  #create(at: string, node: Node, isExclusive = false): void {
    const path = this.#paths.inData(at);
    const slot = path === undefined ? undefined : slotAt(this.#model, path);
    if (path === undefined) this.#listener.changedOutside(at, 'written');
    if (path === undefined || !slot) return;
    if (isExclusive && node.kind !== 'symlink' && isTemporary(path, node.kind, node.mode))
      this.#paths.temporary.add(path);
    this.#change('create', { node: slot.folder, path }, () => setName(slot, node));
  }

  #remove(at: string): void {
    const path = this.#paths.inData(at);
    const slot = path === undefined ? undefined : slotAt(this.#model, path);
    if (path === undefined) this.#listener.changedOutside(at, 'removed');
    if (slot?.folder.names.has(slot.name))
      this.#change('remove', { node: slot.folder, path }, () => setName(slot, undefined));
  }

  #rename(fromPath: string, toPath: string, exchanges: boolean): void {
    const [source, path] = [this.#paths.inData(fromPath), this.#paths.inData(toPath)];
    if (source === undefined || path === undefined) {
      this.#remove(fromPath);
      this.#bringIn(fromPath, toPath);
      return;
    }
    const model = this.#model;
    const [from, to] = [slotAt(model, source), slotAt(model, path)];
    const [node, replaced] = [nodeAt(model, source), nodeAt(model, path)];
    if (!from || !to || !node || node === replaced) return;
    this.#listener.changing({
      label: `rename ${this.#labelOf(source)} to ${this.#labelOf(path)}`,
      nodes: [from.folder, to.folder],
      apply: () => {
        move(model, node, from, to);
        if (exchanges && replaced) move(model, replaced, to, from);
      },
    });
  }

  #bringIn(from: string, to: string): void {
    if (this.#paths.inData(to) === undefined) this.#listener.changedOutside(to, 'written');
    else
      throw new DiskProblem(
        `${asText(from)} was moved or linked into worker.data, and its writes were not recorded. Make it inside that folder`,
      );
  }

  #change(verb: string, { node, path }: Target, apply: () => void): void {
    const label = path === undefined || isSqliteIndex(path) ? undefined : `${verb} ${this.#labelOf(path)}`;
    this.#listener.changing({ label, nodes: [node], apply });
  }

  #labelOf(path: string): string {
    return labelOfPath(path, this.#paths.temporary);
  }

  #resolve(process: TracedProcess, folder: string | undefined, path: string | undefined, followsLast = false): string {
    return this.#paths.resolve(this.#model, absolute(process, folder, path), followsLast);
  }

  #at(resolved: string): Target | undefined {
    const path = this.#paths.inData(resolved);
    const node = path === undefined ? undefined : nodeAt(this.#model, path);
    return node && { node, path };
  }

  #targetOf(process: TracedProcess, fd: string | undefined): Target | undefined {
    const named = fileIn(fd);
    const path = named && this.#paths.inData(named.path);
    if (!named || path === undefined) return undefined;
    const node = process.files.get(numberIn(fd))?.node ?? (named.deleted ? undefined : nodeAt(this.#model, path));
    return node && { node, path: named.deleted ? pathOfNode(this.#model, node) : path };
  }

  /** As `#at` and `#targetOf`, and tells of a file outside the data. */
  #changedAt(resolved: string): Target | undefined {
    if (this.#paths.inData(resolved) === undefined) this.#listener.changedOutside(resolved, 'written');
    return this.#at(resolved);
  }

  #changedBy(process: TracedProcess, fd: string | undefined): Target | undefined {
    const named = fileIn(fd);
    if (named && !named.deleted) this.#changedAt(named.path);
    return this.#targetOf(process, fd);
  }
}

/** A call on names in the form of its `…at` twin, and with its own short name. */
function withFolders({ name, args }: Call): Pick<Call, 'name' | 'args'> {
  const [a = '', b = '', ...rest] = args;
  if (name === 'creat') return { name: 'open', args: ['', a, 'O_WRONLY|O_CREAT|O_TRUNC', b] };
  if (/at2?$/.test(name)) return { name: name.replace(/at2?$/, ''), args };
  if (name === 'symlink') return { name, args: [a, '', b] };
  return { name, args: name === 'rename' || name === 'link' ? ['', a, '', b] : ['', a, b, ...rest] };
}

/** The last parts of the paths that a call may change, whatever its result. */
export function namesAtStake({ name, args }: Call): string[] {
  const byPath = OF_NAMES.includes(name) || name === 'truncate';
  if (!byPath && ![WRITES, COPIES, RESIZES].some((calls) => calls.includes(name))) return [];
  if (name.startsWith('open') && !args.some((arg) => /O_CREAT|O_TRUNC/.test(arg))) return [];
  const paths = args.map((arg) => (byPath ? pathIn(arg) : (fileIn(arg)?.path ?? '')));
  return paths.flatMap((path) => path.split('/').findLast(Boolean) ?? []);
}
