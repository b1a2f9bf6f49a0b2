/** Memory against answered requests, and whether that shows a leak. */

import { bisectRight, extent, greatest, group } from 'd3-array';
import type { EventOf } from '../../../core/history/events.js';
import type { GenerationRecord, History } from '../../../core/history/history.js';
import {
  collectorSlackMiB,
  type MemoryPoint,
  type MemoryTrend,
  memoryTrend,
} from '../../../core/history/memory-trend.js';
import { between } from '../../../core/primitives/by-time.js';
import { formatNumber } from '../../../core/primitives/format.js';
import { formatMiB } from '../../shared/process/memory/format-mib.js';

/** `unsure`: memory was still rising, and a warm-up, a cache or a lazy collector could be why. */
export type GrowthAnswer = 'level' | 'unsure' | 'grows';

export interface Growth {
  /** Of one generation. */
  readonly points: readonly MemoryPoint[];
  readonly trend: MemoryTrend;
  readonly answer: GrowthAnswer;
}

/** Caches that were still filling, and Go's collector, passed for leaks after 10,000 requests, and not after this many. */
export const ENOUGH_REQUESTS = 30_000;
/** Growth of this size is named after far fewer. */
const LARGE = { mib: 256, requests: 50 } as const;
/** If more than this share of the requests pile up unanswered, they may be what takes the memory. */
const MOST_PILED_UP = 0.01;
const RANK: readonly GrowthAnswer[] = ['level', 'unsure', 'grows'];

/** From the readings alone, so that most runs need no pass over their requests. */
export function mayHaveGrown(history: History): boolean {
  const readings = history.all('measured');
  return history.generations.some(({ number, runtime, readyMs = 0, exit }) => {
    const own = between(readings, readyMs, exit?.atMs ?? Infinity).filter(({ generation }) => generation === number);
    const [leastMiB = 0, mostMiB = 0] = extent(own, ({ rssMiB }) => rssMiB);
    return mostMiB - leastMiB > collectorSlackMiB(runtime, leastMiB);
  });
}

/** Of the generation with the worst answer, or else with the most requests. */
export function growthIn(history: History): Growth | undefined {
  if (history.requests.length < LARGE.requests) return undefined;
  const readings = group(
    history.all('measured').filter(({ peak }) => !peak),
    ({ generation }) => history.generations[generation - 1],
  );
  const all = [...loadOf(history)].flatMap(
    ([generation, load]) => growthOf(generation, load, readings.get(generation) ?? []) ?? [],
  );
  return greatest(
    all,
    (a, b) => RANK.indexOf(a.answer) - RANK.indexOf(b.answer) || a.trend.to.requests - b.trend.to.requests,
  );
}

/** The times of the requests that one generation answered, each in order. */
interface Load {
  readonly sentMs: number[];
  readonly answeredMs: number[];
}

function loadOf(history: History): Map<GenerationRecord, Load> {
  const loads = new Map<GenerationRecord, Load>();
  for (const request of history.requests) {
    const generation = request.outcome === 'answered' && history.generationOf(request);
    if (!generation) continue;
    const load = loads.get(generation) ?? { sentMs: [], answeredMs: [] };
    loads.set(generation, load);
    load.sentMs.push(request.sentMs);
    load.answeredMs.push(request.endedMs);
  }
  for (const { sentMs } of loads.values()) sentMs.sort((a, b) => a - b);
  return loads;
}

function growthOf(
  { runtime }: GenerationRecord,
  { sentMs, answeredMs }: Load,
  readings: readonly EventOf<'measured'>[],
): Growth | undefined {
  const [firstMs = 0, lastMs = 0] = [sentMs[0], sentMs.at(-1)];
  const before = between(readings, 0, firstMs).slice(-1);
  const timed = [...before, ...between(readings, firstMs, lastMs)]
    .map(({ atMs, rssMiB }) => ({ atMs, mib: rssMiB, requests: bisectRight(answeredMs, atMs) }))
    .filter(({ requests }, index, all) => requests !== all[index - 1]?.requests);
  const points = timed.map(({ requests, mib }) => ({ requests, mib }));
  const trend = memoryTrend(points, runtime);
  if (!trend) return undefined;

  const { from, to, unexplainedMiB, swingMiB } = trend;
  const openAt = (count: number): number => {
    const { atMs = 0, requests = 0 } = timed.find((point) => point.requests >= count) ?? {};
    return bisectRight(sentMs, atMs) - requests;
  };
  const pilesUp = openAt(to.requests) - openAt(from.requests) > MOST_PILED_UP * to.requests + 1;
  const isEnough =
    to.requests >= ENOUGH_REQUESTS ? unexplainedMiB > 0 : to.requests >= LARGE.requests && unexplainedMiB >= LARGE.mib;
  const isClear = isEnough && !pilesUp && to.mib - from.mib > swingMiB;
  const answer = !(trend.rose && trend.stillRises) ? 'level' : isClear ? 'grows' : 'unsure';
  return { points, trend, answer };
}

/** "41 MiB for each 10,000 requests". A steep line is told for fewer. */
export function describeSlope({ mibPerRequest }: MemoryTrend): string {
  const requests = [10_000, 1000].find((count) => count * mibPerRequest < 1000) ?? 100;
  return `${formatMiB(requests * mibPerRequest)} for each ${formatNumber(requests)} requests`;
}

/** "512 MiB after about 110,000". With no limit, that is the first usual one which is well above today's use. */
export function describeOutlook({ to, mibPerRequest }: MemoryTrend, limitMiB: number | undefined): string {
  const targetMiB = limitMiB ?? Math.max(512, 2 ** Math.ceil(Math.log2(1.5 * to.mib)));
  const requests = Number((to.requests + Math.max(0, targetMiB - to.mib) / mibPerRequest).toPrecision(2));
  return `${limitMiB === undefined ? '' : 'its limit of '}${formatMiB(targetMiB)} after about ${formatNumber(requests)}`;
}
