/** How much of the machine other programs take, measured here so that no test has to believe the product about it. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';

const WINDOW_MS = 500;
const TICK_MS = 10;
/** The limits within one window. An idle machine, and the error of the measurement, stay below them. */
const LIMITS_MS = { othersMs: 200, stealMs: 50 };

export interface Reading {
  readonly busyMs: number;
  readonly stealMs: number;
  /** By pid: the CPU time of this process and of each descendant, with that of the children that it has reaped. */
  readonly ownMs: ReadonlyMap<number, number>;
}

/** Says what kept the machine busy between two readings, if anything did. */
export function loadBetween(before: Reading, after: Reading): string | undefined {
  let othersMs = after.busyMs - before.busyMs;
  for (const [pid, ms] of after.ownMs) othersMs -= ms - (before.ownMs.get(pid) ?? 0);
  const stealMs = after.stealMs - before.stealMs;
  if (othersMs >= LIMITS_MS.othersMs) return `other programs used ${othersMs} ms of CPU in ${WINDOW_MS} ms`;
  return stealMs >= LIMITS_MS.stealMs ? `the hypervisor took ${stealMs} ms in ${WINDOW_MS} ms` : undefined;
}

export function readMachine(earlier?: Reading): Reading {
  const [user, nice, system, , , irq, softIrq, steal] = readFileSync('/proc/stat', 'utf8').match(/\d+/g).map(Number);
  const rows = readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? processRow(Number(name)) : []));
  // A descendant stays ours when it loses its parent. A Map's iterator also visits what is added meanwhile.
  const own = new Map(rows.filter(({ pid }) => pid === process.pid || earlier?.ownMs.has(pid)).map(asEntry));
  for (const pid of own.keys()) for (const row of rows) if (row.parent === pid) own.set(...asEntry(row));
  return { busyMs: (user + nice + system + irq + softIrq) * TICK_MS, stealMs: steal * TICK_MS, ownMs: own };
}

const asEntry = ({ pid, cpuMs }): [number, number] => [pid, cpuMs];

function processRow(pid: number) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ').map(Number);
    return [{ pid, parent: fields[1], cpuMs: fields.slice(11, 15).reduce((sum, ticks) => sum + ticks) * TICK_MS }];
  } catch (error) {
    if (error.code === 'ENOENT' || error.code === 'ESRCH') return [];
    throw error;
  }
}

let lastBusy: { atNs: bigint; load: string } | undefined;

if (existsSync('/proc/stat')) {
  let reading = readMachine();
  setInterval(() => {
    const before = reading;
    reading = readMachine(before);
    const load = loadBetween(before, reading);
    if (load) lastBusy = { atNs: process.hrtime.bigint(), load };
  }, WINDOW_MS).unref();
}

/** Skips the rest of the test, visibly, if the machine has been busy since it began. scripts/test.ts counts these. */
export function skippedAsBusy(t): boolean {
  const wasBusy = lastBusy !== undefined && lastBusy.atNs >= t.start;
  if (wasBusy) t.pass('needs a calm machine', { skip: lastBusy.load });
  return wasBusy;
}
