import { sum } from '../../../core/primitives/statistics.js';
import type { MemoryMeasure } from '../../../core/world/world.js';
import { leastPeakPssKiB, leastPeakRssKiB, type MemorySamples, sampleMemory } from '../../os/memory-peak.js';
import { processTable, pssKiB } from '../../os/process-table.js';

const toMiB = (kiB: number): number => Math.round(kiB / 102.4) / 10;

/** The memory of one generation. */
export class MemoryMeter {
  readonly measure: MemoryMeasure;
  #samples: MemorySamples = new Map();
  #highestMiB = 0;

  constructor(measure: MemoryMeasure) {
    this.measure = measure;
  }

  /** Null if none of the processes can be read. */
  currentMiB(pids: readonly number[]): number | null {
    const usedMiB = toMiB(this.measure === 'pss' ? pssKiB(pids) : sum(pids, processTable.rssKiB));
    this.#highestMiB = Math.max(this.#highestMiB, usedMiB);
    return usedMiB > 0 ? usedMiB : null;
  }

  /** The kernel's peak, if it is above every figure given so far. */
  newPeakMiB(pids: readonly number[]): number | undefined {
    const [before, now] = [this.#samples, sampleMemory(pids, this.#samples)];
    this.#samples = now;
    const peakMiB = toMiB(this.measure === 'pss' ? leastPeakPssKiB(before, now) : leastPeakRssKiB(before, now));
    if (peakMiB <= this.#highestMiB) return undefined;
    this.#highestMiB = peakMiB;
    return peakMiB;
  }
}
