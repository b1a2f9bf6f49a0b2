/** Whether a worker's memory grows with its requests. The load asks so as to know when to stop, and a finding to name it. */

import { median, min, range } from 'd3-array';
import type { Runtime } from './events.js';

/** The memory in use once so many requests had been answered. */
export interface MemoryPoint {
  readonly requests: number;
  readonly mib: number;
}

/** The line that fits the second half of the requests. The first half is left to warm-up. */
export interface MemoryTrend {
  readonly from: MemoryPoint;
  readonly to: MemoryPoint;
  readonly mibPerRequest: number;
  /** The growth since the first reading, less the garbage that the runtime's collector may have left. */
  readonly unexplainedMiB: number;
  /** Memory rose notably along the line. */
  readonly rose: boolean;
  /** It had not levelled off in the last quarter of the requests. */
  readonly stillRises: boolean;
  /** The most that memory fell along the line, which shows how much of it can be garbage. */
  readonly swingMiB: number;
}

const PYTHON: readonly (Runtime | undefined)[] = ['Python', 'gunicorn', 'uvicorn', 'uWSGI'];
const BARE_NODE_MIB = 40;
const WINDOWS = 12;
const LEAST_RISE = { mib: 4, mibPerRequest: 2 / 10_000 } as const;

/** How much garbage a runtime may hold before it collects, and its heap stops growing. */
export function collectorSlackMiB(runtime: Runtime | undefined, startMiB: number): number {
  // The young generation of a JVM is sized from the machine's memory, and becomes resident only as it is first filled.
  if (runtime === 'Java') return Math.max(512, startMiB);
  // Python frees most objects at once.
  if (PYTHON.includes(runtime)) return Math.max(16, startMiB / 4);
  // Go and Ruby collect once the heap has about doubled.
  if (runtime === 'Go' || runtime === 'Ruby') return Math.max(32, startMiB);
  // V8 lets its heap grow fourfold, and its young generation alone takes 48 MiB.
  return Math.min(512, Math.max(64, 3 * (startMiB - BARE_NODE_MIB)));
}

/** Undefined with too few readings. `points` are in order. */
export function memoryTrend(points: readonly MemoryPoint[], runtime: Runtime | undefined): MemoryTrend | undefined {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return undefined;
  const half = (first.requests + last.requests) / 2;
  const secondHalf = points.filter(({ requests }) => requests >= half);
  const floors = floorsOf(secondHalf);
  const [slope, lateSlope] = [slopeOf(floors), slopeOf(floors.slice(floors.length >> 1))];
  if (slope === undefined || lateSlope === undefined) return undefined;

  const offset = median(floors, ({ requests, mib }) => mib - slope * requests) ?? 0;
  const at = (requests: number): MemoryPoint => ({ requests, mib: offset + slope * requests });
  const [from, to] = [at(half), at(last.requests)];
  return {
    from,
    to,
    mibPerRequest: slope,
    unexplainedMiB: to.mib - first.mib - collectorSlackMiB(runtime, first.mib),
    rose: to.mib - from.mib >= LEAST_RISE.mib && slope >= LEAST_RISE.mibPerRequest,
    stillRises: lateSlope >= slope / 3,
    swingMiB: largestFall(secondHalf),
  };
}

function largestFall(points: readonly MemoryPoint[]): number {
  let [highestMiB, fallMiB] = [0, 0];
  for (const { mib } of points)
    [highestMiB, fallMiB] = [Math.max(highestMiB, mib), Math.max(fallMiB, highestMiB - mib)];
  return fallMiB;
}

/** The lowest reading of each window, which is the nearest to what a collection leaves. */
function floorsOf(points: readonly MemoryPoint[]): MemoryPoint[] {
  const windows = Math.min(WINDOWS, points.length);
  const edge = (window: number): number => Math.floor((window * points.length) / windows);
  return range(windows).flatMap((window) => {
    const within = points.slice(edge(window), edge(window + 1));
    const lowestMiB = min(within, ({ mib }) => mib);
    return within.find(({ mib }) => mib === lowestMiB) ?? [];
  });
}

/** Theil-Sen: the median of the slopes between all pairs, which a few stray readings do not move. */
const slopeOf = (points: readonly MemoryPoint[]): number | undefined =>
  median(
    points.flatMap((a) =>
      points.flatMap((b) => (b.requests > a.requests ? (b.mib - a.mib) / (b.requests - a.requests) : [])),
    ),
  );
