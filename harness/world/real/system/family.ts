import { setTimeout as sleep } from 'node:timers/promises';
import { type ProcessRow, type ProcessTable, processTable } from './process-table.js';

const KILL_POLL_MS = 2;
const KILL_PATIENCE_MS = 5000;

/** Commands run by faults and hooks belong to the run, but to no generation of the worker. */
export const HELPER_GENERATION = 0;

export interface Member extends ProcessRow {
  readonly generation: number;
}

/**
 * The processes that a run started, and their descendants: the only ones that are ever signalled.
 * They are found by parentage, by session, and by a mark in the environment that survives a double fork.
 */
export class Family {
  readonly #mark: string;
  readonly #table: ProcessTable;
  #members = new Map<number, Member>();
  /** Each spawned process leads a session. Its id cannot be reused as a pid while the session has members. */
  readonly #sessions = new Map<number, number>();
  #strangers = new Set<number>();
  #oldestStart: number | undefined;

  /** `mark` names a variable that holds the generation. `known` takes over from a keeper that has died. */
  constructor(mark: string, known: readonly Member[] = [], table: ProcessTable = processTable) {
    this.#mark = mark;
    this.#table = table;
    for (const member of known) this.#members.set(member.pid, member);
  }

  /** For a child that has just been spawned into a session of its own, and has not been reaped. */
  adopt(pid: number, generation: number): void {
    this.#strangers.delete(pid);
    this.#sessions.set(pid, generation);
  }

  /** Looks again. The members come oldest first. */
  members(generation?: number): Member[] {
    const strangers = new Set<number>();
    const rows = this.#table.rows((pid) => this.#strangers.has(pid) && Boolean(strangers.add(pid)));
    this.#oldestStart ??= rows.find(({ pid }) => pid === process.pid)?.started;

    const members = new Map<number, Member>();
    for (const row of rows.sort((a, b) => a.started - b.started || a.pid - b.pid)) {
      const found = this.#generationOf(row, members);
      if (found === null) strangers.add(row.pid);
      else if (found !== undefined) members.set(row.pid, { ...row, generation: found });
    }
    for (const session of this.#sessions.keys()) {
      if (!rows.some((row) => row.session === session)) this.#sessions.delete(session);
    }
    this.#members = members;
    this.#strangers = strangers;
    return [...members.values()].filter((member) => generation === undefined || member.generation === generation);
  }

  /** Goes on until none is left, since a process can fork while its siblings are being killed. */
  async killAll(generation?: number): Promise<void> {
    const giveUpMs = performance.now() + KILL_PATIENCE_MS;
    while (signalEach(this.members(generation), 'SIGKILL').length > 0 && performance.now() < giveUpMs)
      await sleep(KILL_POLL_MS);
  }

  /** Null for a stranger, and undefined for a process to look at again next time. */
  #generationOf(row: ProcessRow, found: ReadonlyMap<number, Member>): number | null | undefined {
    const known = this.#members.get(row.pid);
    if (known?.started === row.started) return known.generation;
    if (row.started < (this.#oldestStart ?? 0)) return null;
    const inherited = found.get(row.parentPid)?.generation ?? this.#sessions.get(row.session);
    if (inherited !== undefined) return inherited;
    const marked = this.#table.variable(row.pid, this.#mark);
    return typeof marked === 'string' ? Number(marked) : marked;
  }
}

/** For members that were listed a moment ago. Returns the pids that the signal reached. */
export function signalEach(members: readonly Member[], signal: NodeJS.Signals): number[] {
  return members.flatMap(({ pid }) => {
    try {
      process.kill(pid, signal);
      return [pid];
    } catch {
      return [];
    }
  });
}
