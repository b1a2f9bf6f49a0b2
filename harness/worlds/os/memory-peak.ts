/**
 * The kernel keeps each process's highest RSS (VmHWM), but not that of a tree. The sum of the peaks would be too high,
 * since they may have come at different times and may share pages. So this gives a figure that the tree is sure to have
 * reached: one process's peak, plus what the others must have held at that moment.
 */

import { max, sum } from 'd3-array';
import { fieldKiB, readProc, readStat } from './proc.js';

/** The most that one page fault maps: a transparent huge page. */
const KIB_PER_FAULT = 2048;

export interface MemorySample {
  readonly peakKiB: number;
  readonly rssKiB: number;
  /** The part of the RSS that maps files, which processes outside the tree may share. */
  readonly fileKiB: number;
  /** The most of the rest that it can share with another process of the tree. Only a fork shares such pages anew. */
  readonly sharableKiB: number;
  readonly pageFaults: number;
}

/** By pid. */
export type MemorySamples = ReadonlyMap<number, MemorySample>;

/** Leaves out a process that has exited. Empty without /proc. */
export function sampleMemory(pids: readonly number[], before: MemorySamples): MemorySamples {
  const forked = pids.some((pid) => !before.has(pid));
  const samples = new Map<number, MemorySample>();
  for (const pid of pids) {
    const [status, stat] = [readProc(`${pid}/status`), readStat(`${pid}`)];
    const peakKiB = fieldKiB(status, 'VmHWM');
    if (!stat || peakKiB === 0) continue;
    const pageFaults = Number(stat.field(10)) + Number(stat.field(12));
    const [rssKiB, fileKiB] = [fieldKiB(status, 'VmRSS'), fieldKiB(status, 'RssFile')];
    const sharableKiB = Math.min(rssKiB - fileKiB, forked ? Infinity : (before.get(pid)?.sharableKiB ?? Infinity));
    samples.set(pid, { peakKiB, rssKiB, fileKiB, sharableKiB, pageFaults });
  }
  return samples;
}

/** Slow for a large process, since the kernel walks its page tables. */
const anonymousPssKiB = (pid: number): number => fieldKiB(readProc(`${pid}/smaps_rollup`), 'Pss_Anon');

/** An RSS, summed over the processes, that they had reached by the time of `now`. */
export function leastPeakRssKiB(before: MemorySamples, now: MemorySamples): number {
  const held = heldThroughout(before, now, (_, { rssKiB }) => rssKiB);
  const heldByAll = sum(held.values());
  const reached = ([pid, { peakKiB }]: [number, MemorySample]): number =>
    peakKiB + (peakKiB > (before.get(pid)?.peakKiB ?? Infinity) ? heldByAll - (held.get(pid) ?? 0) : 0);
  return max(now, reached) ?? 0;
}

/** The same for PSS. Only the pages that a process has gained are sure not to be shared with the others. */
export function leastPeakPssKiB(before: MemorySamples, now: MemorySamples, anonymousKiB = anonymousPssKiB): number {
  let held: Map<number, number> | undefined;
  const reached = ([pid, { peakKiB, fileKiB }]: [number, MemorySample]): number => {
    const earlier = before.get(pid);
    const ownKiB = peakKiB - Math.max(fileKiB, earlier?.fileKiB ?? 0);
    if (!earlier || peakKiB <= earlier.peakKiB || now.size === 1) return ownKiB;
    held ??= heldThroughout(before, now, anonymousKiB);
    const gainedKiB = ownKiB - earlier.sharableKiB;
    return Math.max(ownKiB, gainedKiB + sum(held.values()) - (held.get(pid) ?? 0));
  };
  return max(now, reached) ?? 0;
}

/** What each process held all the time between two samples. It may have freed memory and taken it again, but only by page faults. */
function heldThroughout(
  before: MemorySamples,
  now: MemorySamples,
  heldNowKiB: (pid: number, sample: MemorySample) => number,
): Map<number, number> {
  const held = new Map<number, number>();
  for (const [pid, sample] of now) {
    const earlier = before.get(pid);
    if (!earlier) continue;
    const gainedKiB = Math.max(
      (sample.pageFaults - earlier.pageFaults) * KIB_PER_FAULT,
      sample.rssKiB - earlier.rssKiB,
    );
    if (gainedKiB < sample.rssKiB) held.set(pid, Math.max(0, heldNowKiB(pid, sample) - gainedKiB));
  }
  return held;
}
