import { setTimeout as sleep } from 'node:timers/promises';
import { limitMarkerOf } from './limit-marker.js';
import { type ProcessRow, type ProcessTable, processTable } from './process-table.js';

const KILL_POLL_MS = 2;
const KILL_TIMEOUT_MS = 5000;

/** Commands run by faults and hooks belong to the run, but to no generation of the worker. */
export const HELPER_GENERATION = 0;

/** Set for strace, and not for what it runs. */
export const TRACER_VARIABLE = 'EXITDRILL_TRACER';

/** Which launch a process descends from: a generation's number, or the negated number of a helper command. */
export type Owner = number;

export const generationOf = (owner: Owner): number => Math.max(owner, HELPER_GENERATION);

export interface TrackedProcess extends ProcessRow {
  readonly owner: Owner;
  readonly generation: number;
}

/**
 * The processes that a run started, and their descendants. No other process is ever signalled. They are found by
 * parent, by session, by a marker in the environment, and by a marker in a resource limit.
 */
export class ProcessTree {
  readonly #envMarker: string;
  readonly #limitMarker: string;
  readonly #table: ProcessTable;
  #tracked = new Map<number, TrackedProcess>();
  /** Each spawned process leads a session. Its id cannot be reused as a pid while the session has members. */
  readonly #sessions = new Map<number, Owner>();
  /** The owner of each spawned process, by pid and oldest first, until a scan finds that it has exited. */
  readonly #launched = new Map<number, Owner>();
  /** The owners of the spawned processes that the previous scan found exited. */
  #justEnded: Owner[] = [];
  #foreignPids = new Set<number>();
  /** Spawned processes that only start a PID 1 and wait for it. They are killed with the rest, and never listed. */
  readonly #wrappers = new Set<number>();
  #oldestStart: number | undefined;

  /** `envMarker` names the variable that holds the owner. `known` lists the processes of a keeper that died. */
  constructor(envMarker: string, known: readonly TrackedProcess[] = [], table: ProcessTable = processTable) {
    this.#envMarker = envMarker;
    this.#limitMarker = limitMarkerOf(envMarker);
    this.#table = table;
    for (const each of known) this.#tracked.set(each.pid, each);
  }

  /** For a child that has just been spawned into a session of its own, and has not been reaped. */
  adopt(pid: number, owner: Owner): void {
    this.#foreignPids.delete(pid);
    this.#sessions.set(pid, owner);
    this.#launched.set(pid, owner);
  }

  /** For a container's PID 1, which may have started other processes by now. */
  adoptRunning(pid: number, owner: Owner): void {
    this.#foreignPids.clear();
    this.adopt(pid, owner);
  }

  markAsWrapper(pid: number): void {
    this.#wrappers.add(pid);
  }

  /** Scans the process table, and returns the tracked processes, oldest first. */
  members(owner?: Owner): TrackedProcess[] {
    return this.#scan(owner).filter(({ pid }) => !this.#wrappers.has(pid));
  }

  #scan(owner?: Owner): TrackedProcess[] {
    const foreignPids = new Set<number>();
    const rows = this.#table.rows((pid) => this.#foreignPids.has(pid) && Boolean(foreignPids.add(pid)));
    this.#oldestStart ??= rows.find(({ pid }) => pid === process.pid)?.started;

    const ended: Owner[] = [];
    for (const [pid, launchOwner] of this.#launched) {
      if (rows.some((row) => row.pid === pid)) continue;
      ended.push(launchOwner);
      this.#launched.delete(pid);
      this.#wrappers.delete(pid);
    }
    // The limit marker has no owner. Guess a launch that just exited, as a daemon's parent does, or else the newest.
    const likelyOwner =
      ended.at(-1) ?? this.#justEnded.at(-1) ?? [...this.#launched.values()].at(-1) ?? HELPER_GENERATION;
    this.#justEnded = ended;

    const members = new Map<number, TrackedProcess>();
    for (const row of rows.sort((a, b) => a.started - b.started || a.pid - b.pid)) {
      const found = this.#ownerOf(row, members, likelyOwner);
      if (found === null) foreignPids.add(row.pid);
      else if (found !== undefined) members.set(row.pid, { ...row, owner: found, generation: generationOf(found) });
    }
    for (const session of this.#sessions.keys()) {
      if (!rows.some((row) => row.session === session)) this.#sessions.delete(session);
    }
    this.#tracked = members;
    this.#foreignPids = foreignPids;
    return [...members.values()].filter((each) => owner === undefined || each.owner === owner);
  }

  /** Repeats until no process is left, since a process can fork while its siblings are being killed. */
  async killAll(generation?: number): Promise<void> {
    const giveUpMs = performance.now() + KILL_TIMEOUT_MS;
    // Two empty scans in a row, because a scan misses a child whose parent forks and exits during the scan.
    for (let emptyScans = 0; emptyScans < 2 && performance.now() < giveUpMs; ) {
      emptyScans = signalEach(this.#scan(generation), 'SIGKILL').length > 0 ? 0 : emptyScans + 1;
      if (emptyScans === 0) await sleep(KILL_POLL_MS);
    }
  }

  /** Null for a foreign process. Undefined if the owner cannot be told until a later scan. */
  #ownerOf(row: ProcessRow, found: ReadonlyMap<number, TrackedProcess>, likelyOwner: Owner): Owner | null | undefined {
    const known = this.#tracked.get(row.pid);
    if (known?.started === row.started) return known.owner;
    // The keeper has the limit marker too, but must not be tracked.
    if (row.pid === process.pid || row.started < (this.#oldestStart ?? 0)) return null;
    const owner = this.#inheritedOwner(row, found, likelyOwner);
    // No fault may reach a tracer, and its memory is not the worker's.
    return typeof owner === 'number' && this.#isTracer(row) ? HELPER_GENERATION : owner;
  }

  /** A spawned process is strace too, until it has started the tracer and become its command. */
  #isTracer({ name, pid }: ProcessRow): boolean {
    return name === 'strace' && !this.#launched.has(pid) && this.#table.variable(pid, TRACER_VARIABLE) !== null;
  }

  #inheritedOwner(
    row: ProcessRow,
    found: ReadonlyMap<number, TrackedProcess>,
    likelyOwner: Owner,
  ): Owner | null | undefined {
    const inherited = found.get(row.parentPid)?.owner ?? this.#sessions.get(row.session);
    if (inherited !== undefined) return inherited;
    const marked = this.#table.variable(row.pid, this.#envMarker);
    if (typeof marked === 'string') return Number(marked);
    return this.#table.limitMarker(row.pid) === this.#limitMarker ? likelyOwner : marked;
  }
}

/** Returns the pids that the signal reached. Pass a fresh scan, since pids are reused. */
export function signalEach(members: readonly TrackedProcess[], signal: NodeJS.Signals): number[] {
  return members.flatMap(({ pid }) => {
    try {
      process.kill(pid, signal);
      return [pid];
    } catch {
      return [];
    }
  });
}
