import { setTimeout as sleep } from 'node:timers/promises';
import { limitMarkerOf } from './limit-marker.js';
import { type ProcessRow, type ProcessTable, processTable } from './process-table.js';

const KILL_POLL_MS = 2;
const KILL_TIMEOUT_MS = 5000;

/** Commands run by faults and hooks belong to the run, but to no generation of the worker. */
export const HELPER_GENERATION = 0;

/** Which launch a process descends from: a generation's number, or the negated number of a helper command. */
export type Owner = number;

export const generationOf = (owner: Owner): number => Math.max(owner, HELPER_GENERATION);

export interface TrackedProcess extends ProcessRow {
  readonly owner: Owner;
  readonly generation: number;
}

/**
 * The processes that a run started, and their descendants: the only ones that are ever signalled.
 * They are found by parentage, by session, by a mark in the environment, and by a mark in a resource limit.
 */
export class ProcessTree {
  readonly #envMarker: string;
  readonly #limitMark: string;
  readonly #table: ProcessTable;
  #members = new Map<number, TrackedProcess>();
  /** Each spawned process leads a session. Its id cannot be reused as a pid while the session has members. */
  readonly #sessions = new Map<number, Owner>();
  /** The owner of each spawned process, by pid and oldest first, until a look finds it gone. */
  readonly #launched = new Map<number, Owner>();
  /** Of those that the previous look found gone. */
  #justEnded: Owner[] = [];
  #strangers = new Set<number>();
  #oldestStart: number | undefined;

  /** `mark` names a variable that holds the owner. `known` takes over from a keeper that has died. */
  constructor(envMarker: string, known: readonly TrackedProcess[] = [], table: ProcessTable = processTable) {
    this.#envMarker = envMarker;
    this.#limitMark = limitMarkerOf(envMarker);
    this.#table = table;
    for (const member of known) this.#members.set(member.pid, member);
  }

  /** For a child that has just been spawned into a session of its own, and has not been reaped. */
  adopt(pid: number, owner: Owner): void {
    this.#strangers.delete(pid);
    this.#sessions.set(pid, owner);
    this.#launched.set(pid, owner);
  }

  /** Looks again. The members come oldest first. */
  members(owner?: Owner): TrackedProcess[] {
    const strangers = new Set<number>();
    const rows = this.#table.rows((pid) => this.#strangers.has(pid) && Boolean(strangers.add(pid)));
    this.#oldestStart ??= rows.find(({ pid }) => pid === process.pid)?.started;

    const ended: Owner[] = [];
    for (const [pid, itsOwner] of this.#launched) {
      if (rows.some((row) => row.pid === pid)) continue;
      ended.push(itsOwner);
      this.#launched.delete(pid);
    }
    // The limit names only the run. A daemon's launcher has usually just exited; if none has, take the newest launch.
    const likelyOwner =
      ended.at(-1) ?? this.#justEnded.at(-1) ?? [...this.#launched.values()].at(-1) ?? HELPER_GENERATION;
    this.#justEnded = ended;

    const members = new Map<number, TrackedProcess>();
    for (const row of rows.sort((a, b) => a.started - b.started || a.pid - b.pid)) {
      const found = this.#ownerOf(row, members, likelyOwner);
      if (found === null) strangers.add(row.pid);
      else if (found !== undefined) members.set(row.pid, { ...row, owner: found, generation: generationOf(found) });
    }
    for (const session of this.#sessions.keys()) {
      if (!rows.some((row) => row.session === session)) this.#sessions.delete(session);
    }
    this.#members = members;
    this.#strangers = strangers;
    return [...members.values()].filter((member) => owner === undefined || member.owner === owner);
  }

  /** Goes on until none is left, since a process can fork while its siblings are being killed. */
  async killAll(generation?: number): Promise<void> {
    const giveUpMs = performance.now() + KILL_TIMEOUT_MS;
    // Two empty looks in a row, because one misses a child whose parent forks and exits while the list is being read.
    for (let emptyLooks = 0; emptyLooks < 2 && performance.now() < giveUpMs; ) {
      emptyLooks = signalEach(this.members(generation), 'SIGKILL').length > 0 ? 0 : emptyLooks + 1;
      if (emptyLooks === 0) await sleep(KILL_POLL_MS);
    }
  }

  /** Null for a stranger, and undefined for a process to look at again next time. */
  #ownerOf(row: ProcessRow, found: ReadonlyMap<number, TrackedProcess>, likelyOwner: Owner): Owner | null | undefined {
    const known = this.#members.get(row.pid);
    if (known?.started === row.started) return known.owner;
    // The keeper carries the limit too.
    if (row.pid === process.pid || row.started < (this.#oldestStart ?? 0)) return null;
    const inherited = found.get(row.parentPid)?.owner ?? this.#sessions.get(row.session);
    if (inherited !== undefined) return inherited;
    const marked = this.#table.variable(row.pid, this.#envMarker);
    if (typeof marked === 'string') return Number(marked);
    return this.#table.limitMark(row.pid) === this.#limitMark ? likelyOwner : marked;
  }
}

/** For members that were listed a moment ago. Returns the pids that the signal reached. */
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
