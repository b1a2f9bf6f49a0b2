import { constants } from 'node:os';
import { execaSync } from 'execa';
import { SIGNALS, type Signal } from '../../core/primitives/signals.js';
import { sum } from '../../core/primitives/statistics.js';
import { readLimitMarker } from './limit-marker.js';
import { fieldKiB, HAS_PROC, listProc, readProc, readStat } from './proc.js';

export interface ProcessRow {
  readonly pid: number;
  readonly parentPid: number;
  readonly group: number;
  readonly session: number;
  /** The start time, in the platform's unit. With the pid, it identifies a process despite pid reuse. */
  readonly started: number;
  readonly name: string;
}

/** The machine's live processes, as far as the platform shows them. */
export interface ProcessTable {
  /** `skip` is called for every pid, and avoids reading processes that are known to be foreign. */
  rows(skip: (pid: number) => boolean): ProcessRow[];
  /** Undefined if the environment cannot be read just now, and null if it lacks the variable. */
  variable(pid: number, name: string): string | null | undefined;
  limitMarker(pid: number): string | undefined;
  rssKiB(pid: number): number;
  /** Whether no thread of the process is running or runnable. */
  isIdle(pid: number): boolean;
}

const procTable: ProcessTable = {
  rows: (skip) =>
    listProc('').flatMap((pid) => {
      const stat = skip(pid) ? undefined : readStat(`${pid}`);
      // A zombie counts as dead once its other threads have exited too.
      if (!stat || (stat.field(3) === 'Z' && stat.field(20) === '1')) return [];
      const [parentPid = 0, group = 0, session = 0, started = 0] = [4, 5, 6, 22].map((field) =>
        Number(stat.field(field)),
      );
      // A process has the name of its main thread, which newer versions of Node rename.
      return [{ pid, parentPid, group, session, started, name: stat.name.replace(/^(node-)?MainThread$/, 'node') }];
    }),
  variable: (pid, name) => {
    const environment = readProc(`${pid}/environ`);
    if (environment === '') return undefined;
    const entry = environment.split('\0').find((each) => each.startsWith(`${name}=`));
    return entry?.slice(name.length + 1) ?? null;
  },
  limitMarker: readLimitMarker,
  rssKiB: (pid) => fieldKiB(readProc(`${pid}/status`), 'VmRSS'),
  isIdle: (pid) => {
    const states = listProc(`${pid}/task`).map((thread) => readStat(`${pid}/task/${thread}`)?.field(3));
    return states.length > 0 && states.every((state) => state === 'S' || state === 'T');
  },
};

function ps(...options: string[]): string {
  const { failed, stdout } = execaSync('ps', options, { env: { LC_ALL: 'C' }, reject: false });
  // ps fails when the process that it was asked about has gone.
  return failed ? '' : stdout.trim();
}

/** For platforms without /proc. The process group stands in for the session, since a worker leads both. */
export const psTable: ProcessTable = {
  rows: (skip) =>
    ps('-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=', '-o', 'state=', '-o', 'lstart=', '-o', 'comm=')
      .split('\n')
      .flatMap((line) => {
        const fields = line.trim().split(/\s+/);
        const [pid = 0, parentPid = 0, session = 0] = fields.map(Number);
        if (skip(pid) || fields[3]?.startsWith('Z')) return [];
        const started = Date.parse(fields.slice(4, 9).join(' '));
        return [{ pid, parentPid, group: session, session, started, name: fields.slice(9).join(' ') }];
      }),
  variable: () => null,
  limitMarker: () => undefined,
  rssKiB: (pid) => Number(ps('-o', 'rss=', '-p', `${pid}`)),
  isIdle: (pid) => /^[SIT]/.test(ps('-o', 'state=', '-p', `${pid}`)),
};

export const processTable: ProcessTable = HAS_PROC ? procTable : psTable;

/**
 * The memory of these processes, with each shared page counted once, as a cgroup counts it. Where that cannot be read, as
 * of another user's process, the largest RSS is a figure that the true one is not below.
 */
export function pssKiB(pids: readonly number[]): number {
  const each = pids.map((pid) => fieldKiB(readProc(`${pid}/smaps_rollup`), 'Pss'));
  return Math.max(sum(each), ...pids.filter((_, index) => each[index] === 0).map(processTable.rssKiB));
}

/** The signals for which a process has a handler. Undefined where that cannot be read. */
export function handledSignals(pid: number): Signal[] | undefined {
  const mask = readStat(`${pid}`)?.field(34);
  return mask ? SIGNALS.filter((name) => (BigInt(mask) >> BigInt(constants.signals[name] - 1)) & 1n) : undefined;
}
