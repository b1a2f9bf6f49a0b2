import { range, sum } from 'd3-array';
import type { EventOf } from '../../core/history/events.js';
import { cpuStatFiles, throttledMsIn } from './cpu-throttling.js';
import { listProc, readProc, readStat, type ThreadTimes, threadTimes } from './proc.js';

/** /proc counts CPU time in hundredths of a second, whatever the kernel's own tick. */
const MS_PER_TICK = 10;

type CpuContention = Omit<EventOf<'sampled'>, 'type' | 'atMs'>;

interface Totals {
  readonly threads: ReadonlyMap<number, ThreadTimes>;
  readonly ownCpuMs: number;
  readonly throttledMs: readonly number[];
  readonly cores: readonly { readonly busyMs: number; readonly stealMs: number }[];
}

/** Samples the use of this run's cores, and how long the run's threads waited for a core. */
export class CpuContentionSampler {
  readonly #harnessPid: number;
  readonly #allowedCores = allowedCores();
  readonly #cpuStatFiles: readonly string[];
  #last: Totals;

  constructor(harnessPid: number, statFiles = cpuStatFiles()) {
    this.#cpuStatFiles = statFiles;
    this.#harnessPid = harnessPid;
    this.#last = this.#totals([]);
  }

  /** Contention since the last read. `otherCpuMs` subtracts coarse counters, so a single sample can be negative. */
  read(workerPids: readonly number[]): CpuContention {
    const last = this.#last;
    const now = this.#totals(workerPids);
    this.#last = now;
    const spent = [...now.threads].map(([thread, { runMs, waitMs }]) => {
      const before = last.threads.get(thread);
      const isWorker = thread !== this.#harnessPid && thread !== process.pid;
      return {
        isWorker,
        runMs: Math.max(0, runMs - (before?.runMs ?? 0)),
        waitMs: Math.max(0, waitMs - (before?.waitMs ?? 0)),
      };
    });
    const ofWorker = (field: keyof ThreadTimes): number =>
      tenths(sum(spent, (each) => (each.isWorker ? each[field] : 0)));
    const busyMs = sum(now.cores, (core, index) => core.busyMs - (last.cores[index]?.busyMs ?? 0));
    const ownCpuMs = Math.max(0, now.ownCpuMs - last.ownCpuMs);
    const throttledMs = tenths(Math.max(0, ...now.throttledMs.map((ms, index) => ms - (last.throttledMs[index] ?? 0))));
    return {
      waitMs: tenths(Math.max(0, ...spent.map(({ waitMs }) => waitMs))),
      workerWaitMs: ofWorker('waitMs'),
      workerRunMs: ofWorker('runMs'),
      ownCpuMs,
      otherCpuMs: busyMs - ownCpuMs,
      stealMs: Math.max(0, ...now.cores.map((core, index) => core.stealMs - (last.cores[index]?.stealMs ?? 0))),
      ...(throttledMs > 0 && { throttledMs }),
    };
  }

  #totals(workerPids: readonly number[]): Totals {
    const threads = [this.#harnessPid, process.pid, ...workerPids.flatMap((pid) => listProc(`${pid}/task`))];
    // Fields 16 and 17 add reaped children, so a process that started and ended between two reads is counted.
    const ownTicks = sum([process.pid, ...workerPids], (pid) => ticks(pid, [14, 15, 16, 17]));
    return {
      threads: new Map(threads.map((thread) => [thread, threadTimes(thread)])),
      ownCpuMs: (ownTicks + ticks(this.#harnessPid, [14, 15])) * MS_PER_TICK,
      throttledMs: this.#cpuStatFiles.map(throttledMsIn),
      cores: [...readProc('stat').matchAll(/^cpu(\d+) (.*)$/gm)]
        .filter(([, core]) => this.#allowedCores.has(Number(core)))
        .map(([, , counters = '']) => {
          const [user = 0, nice = 0, system = 0, , , irq = 0, softIrq = 0, steal = 0] = counters.split(' ').map(Number);
          return { busyMs: (user + nice + system + irq + softIrq) * MS_PER_TICK, stealMs: steal * MS_PER_TICK };
        }),
    };
  }
}

const tenths = (amount: number): number => Math.round(amount * 10) / 10;

function ticks(pid: number, fields: readonly number[]): number {
  const stat = readStat(`${pid}`);
  return sum(fields, (field) => Number(stat?.field(field)));
}

function allowedCores(): Set<number> {
  const list = /^Cpus_allowed_list:\s*(\S+)/m.exec(readProc('self/status'))?.[1] ?? '';
  return new Set(
    list.split(',').flatMap((span) => {
      const [first = 0, last = first] = span.split('-').map(Number);
      return range(first, last + 1);
    }),
  );
}
