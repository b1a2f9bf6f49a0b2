import type { GenerationRecord, History } from '../../../core/history/history.js';

/** What came before this time is the worker's own doing. With a generation, its first signal counts as a fault too. */
export const firstFaultMs = (history: History, generation?: GenerationRecord): number =>
  Math.min(history.all('fault-fired')[0]?.atMs ?? Infinity, generation?.signals[0]?.atMs ?? Infinity);
