import { greatest, min } from 'd3-array';
import type { GenerationRecord, History } from '../../../../core/history/history.js';
import { between, firstFrom } from '../../../../core/primitives/by-time.js';

export interface StartPeak {
  readonly peakMiB: number;
  /** The least that the generation used after its start. */
  readonly laterMiB: number;
  readonly isSpike: boolean;
}

const SPIKE = { times: 2, leastMiB: 100 } as const;
/** A child is seen this long after it starts, at most. */
const POLL_MS = 50;

/** Of the first generation that got ready. Its start lasts until its load begins. */
export function startPeak(history: History): StartPeak | undefined {
  const generation = history.generations.find(({ readyMs }) => readyMs !== undefined);
  if (generation?.readyMs === undefined) return undefined;
  const { number, readyMs, signals, exit } = generation;
  const loadedMs = history.all('phase-began')[0]?.atMs ?? 0;
  const startedMs = Math.max(readyMs, loadedMs);
  const readings = history.all('measured').filter((reading) => reading.generation === number);
  const highest = greatest(between(readings, 0, startedMs), ({ rssMiB }) => rssMiB) ?? firstFrom(readings, startedMs);
  // A process that is on its way out has let go of memory that it needs.
  const later = between(readings, startedMs, signals[0]?.atMs ?? Infinity).filter(({ peak }) => !peak);
  const laterMiB = min(exit && signals.length === 0 ? later.slice(0, -1) : later, ({ rssMiB }) => rssMiB);
  if (!highest || laterMiB === undefined) return undefined;

  const peakMiB = highest.rssMiB;
  // A sum of RSS counts a fork's pages once more.
  const copies = highest.peak ? 1 : 1 + passingChildren(history, generation, highest.atMs);
  return {
    peakMiB,
    laterMiB,
    isSpike: peakMiB / copies >= SPIKE.times * laterMiB && peakMiB - laterMiB >= SPIKE.leastMiB,
  };
}

/** How many children were there at that moment, and ended later. */
function passingChildren(history: History, { number }: GenerationRecord, atMs: number): number {
  const later = new Set(
    history.all('child-started').flatMap((child) => (child.atMs > atMs + POLL_MS ? child.pid : [])),
  );
  return history
    .all('child-ended')
    .filter((child) => child.generation === number && child.atMs >= atMs && !later.has(child.pid)).length;
}
