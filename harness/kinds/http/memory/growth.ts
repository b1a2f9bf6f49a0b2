/** Memory against answered requests, and whether that shows a leak. */

import { cumsum, extent, greatest, rollup } from 'd3-array';
import type { Runtime } from '../../../core/history/events.js';
import type { GenerationRecord, History } from '../../../core/history/history.js';
import {
  collectorSlackMiB,
  type MemoryPoint,
  type MemoryTrend,
  memoryTrend,
} from '../../../core/history/memory-trend.js';
import { between, firstFrom } from '../../../core/primitives/by-time.js';
import { formatNumber } from '../../../core/primitives/format.js';
import { memoise } from '../../../core/primitives/memoise.js';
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
export const growthIn = memoise((history: History): Growth | undefined => {
  if (history.requests.length < LARGE.requests) return undefined;
  const all = loadsOf(history).flatMap(([generation, load]) => growthOf(generation?.runtime, load) ?? []);
  return greatest(
    all,
    (a, b) => RANK.indexOf(a.answer) - RANK.indexOf(b.answer) || a.trend.to.requests - b.trend.to.requests,
  );
});

/** A generation's readings, with the requests that it answered. They are counted, since a list would be as long as the run. */
interface Load {
  readonly readings: readonly Reading[];
  firstSentMs: number;
  lastSentMs: number;
}

/** `sent` and `answered` count from the reading before. */
interface Reading {
  readonly atMs: number;
  readonly mib: number;
  sent: number;
  answered: number;
}

function loadsOf(history: History): [GenerationRecord | undefined, Load][] {
  const loads = rollup(
    history.all('measured').filter(({ peak }) => !peak),
    (events): Load => ({
      readings: events.map(({ atMs, rssMiB }) => ({ atMs, mib: rssMiB, sent: 0, answered: 0 })),
      firstSentMs: Infinity,
      lastSentMs: 0,
    }),
    ({ generation }) => history.generations[generation - 1],
  );
  if (loads.size === 0) return [];
  for (const request of history.requests) {
    const load = request.outcome === 'answered' && loads.get(history.generationOf(request));
    if (!load) continue;
    load.firstSentMs = Math.min(load.firstSentMs, request.sentMs);
    load.lastSentMs = Math.max(load.lastSentMs, request.sentMs);
    const afterSending = firstFrom(load.readings, request.sentMs);
    const afterAnswer = firstFrom(load.readings, request.endedMs);
    if (afterSending) afterSending.sent++;
    if (afterAnswer) afterAnswer.answered++;
  }
  return [...loads];
}

function growthOf(runtime: Runtime | undefined, { readings, firstSentMs, lastSentMs }: Load): Growth | undefined {
  const [sentSoFar, answeredSoFar] = [
    cumsum(readings, ({ sent }) => sent),
    cumsum(readings, ({ answered }) => answered),
  ];
  const all = readings.map(({ atMs, mib }, index) => {
    const requests = answeredSoFar[index] ?? 0;
    return { atMs, mib, requests, open: (sentSoFar[index] ?? 0) - requests };
  });
  const timed = [...between(all, 0, firstSentMs).slice(-1), ...between(all, firstSentMs, lastSentMs)].filter(
    ({ requests }, index, kept) => requests !== kept[index - 1]?.requests,
  );
  const points = timed.map(({ requests, mib }) => ({ requests, mib }));
  const trend = memoryTrend(points, runtime);
  if (!trend) return undefined;

  const { from, to, unexplainedMiB, swingMiB } = trend;
  const openAt = (count: number): number => timed.find(({ requests }) => requests >= count)?.open ?? 0;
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
