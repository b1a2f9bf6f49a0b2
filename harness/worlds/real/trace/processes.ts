/** The open files and the working folder of each traced process. */

import { type Call, fileIn, numberIn, pathIn, type Sighting } from './calls.js';
import type { Node } from './model.js';
import { FORKS } from './strace.js';

/** What one `open` made. Its duplicates, and those that a child inherits, share the offset. */
export interface OpenFile {
  /** Undefined outside the data. */
  readonly node: Node | undefined;
  readonly reads: boolean;
  /** Each write is synced before it returns. */
  readonly syncs: boolean;
  appends: boolean;
  offset: number;
}

export interface TracedProcess {
  cwd: string;
  readonly files: Map<number, OpenFile | undefined>;
}

export class TracedProcesses {
  readonly #byThread = new Map<number, TracedProcess>();
  readonly #first: TracedProcess;
  /** A child's first call may come before its parent's fork has returned. */
  #forking: Call[] = [];
  readonly #seenEarly = new Set<number>();

  constructor(cwd: string) {
    this.#first = { cwd, files: new Map() };
  }

  of(thread: number): TracedProcess {
    const known = this.#byThread.get(thread);
    if (known) return known;
    const fork = this.#forking.shift();
    const process = fork ? this.#childOf(fork) : this.#first;
    this.#byThread.set(thread, process);
    this.#seenEarly.add(thread);
    return process;
  }

  /** Takes in the calls that change a process, and no file. `open` is left to the caller. */
  follow(call: Sighting): void {
    const { name, args, thread } = call;
    const process = this.of(thread);
    this.#forking = this.#forking.filter((fork) => fork.thread !== thread);
    const fd = numberIn(args[0]);
    if (call.phase === 'began') {
      if (FORKS.includes(name)) this.#forking.push(call);
      // Another thread may be given the number before the call is seen to return.
      if (name === 'close') process.files.delete(fd);
      return;
    }
    const [file, result] = [process.files.get(fd), numberIn(call.result)];
    if (FORKS.includes(name)) {
      const child = Number(/(\d+) in strace's PID NS/.exec(call.result)?.[1] ?? result);
      if (!this.#seenEarly.delete(child)) this.#byThread.set(child, this.#childOf(call));
    } else if (name.startsWith('dup') || (name === 'fcntl' && args[1]?.startsWith('F_DUPFD')))
      process.files.set(result, file);
    else if (name === 'chdir') process.cwd = absolute(process, undefined, args[0]);
    else if (name === 'fchdir' || args[0]?.startsWith('AT_FDCWD')) process.cwd = fileIn(args[0])?.path ?? process.cwd;
    else if (file && name === 'fcntl' && args[1] === 'F_SETFL') file.appends = /O_APPEND/.test(args[2] ?? '');
    else if (file && name === 'lseek') file.offset = result;
    else if (file?.reads && name.startsWith('read')) file.offset += result;
  }

  #childOf({ thread, args }: Call): TracedProcess {
    const parent = this.of(thread);
    return args.some((arg) => arg.includes('CLONE_FILES')) ? parent : { cwd: parent.cwd, files: new Map(parent.files) };
  }
}

/** The path that a call's folder and name stand for. It may still hold symlinks and `..`. */
export function absolute({ cwd }: TracedProcess, folderArg: string | undefined, pathArg: string | undefined): string {
  const path = pathIn(pathArg);
  return path.startsWith('/') ? path : `${fileIn(folderArg)?.path ?? cwd}/${path}`;
}
