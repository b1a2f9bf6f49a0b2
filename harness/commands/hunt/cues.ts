/** What a history shows that a fault could be aimed at. */

import { group, median, pairs } from 'd3-array';
import type { Verb } from '../../core/history/events.js';
import type { History } from '../../core/history/history.js';
import type { Span } from '../../core/primitives/span.js';
import { highest } from '../../core/primitives/statistics.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { Cue, Timing } from './schedule.js';

/** When one cue came during the work. */
export interface Sighting {
  readonly cue: Cue;
  readonly timesMs: readonly number[];
  /** The count of the first of those, since a cue may come before the work too. */
  readonly firstCount: number;
  /** The usual time from one to the next. */
  readonly gapMs: number;
}

const MOST_LOG_TEXTS = 40;
const SHORTEST_LOG_TEXT = 4;
const LONGEST_LOG_TEXT = 60;
const LONGEST_GAP_MS = 1000;
/** A request is slow if it takes this many times the median. */
const SLOW_TIMES = 4;
const SHORTEST_SLOW_MS = 10;
const SHORTEST_OUTLIER_MS = 100;
const READING_BURST_MS = 20;

/** From the start of the load, or of enqueueing, until the last response or effect. */
export function workOf(history: History): Span {
  const fromMs = history.all('phase-began')[0]?.atMs ?? 0;
  const lastMs = highest(history.requests.map(({ endedMs }) => endedMs)) ?? history.all('effect').at(-1)?.atMs;
  return { fromMs, toMs: Math.max(lastMs ?? history.endMs, fromMs + 1) };
}

export function sightingsIn(history: History): Sighting[] {
  const work = workOf(history);
  const answered = [...history.requests.filter(({ outcome }) => outcome === 'answered')];
  const effects = (verb: Verb): number[] =>
    history.all('effect').flatMap((effect) => (effect.verb === verb ? effect.atMs : []));
  const lines = history.all('logged').filter(({ atMs }) => atMs <= history.endMs);
  const texts = new Set(lines.flatMap(({ line, atMs }) => (atMs >= work.fromMs ? (steadyTextOf(line) ?? []) : [])));
  const all: [Cue, number[]][] = [
    ...[...group(answered, ({ route }) => route)].map(([route, requests]): [Cue, number[]] => [
      { on: 'answered', route },
      requests.map(({ endedMs }) => endedMs),
    ]),
    [{ on: 'started' }, effects('start')],
    [{ on: 'done' }, effects('done')],
    ...[...texts]
      .slice(0, MOST_LOG_TEXTS)
      .map((text): [Cue, number[]] => [
        { on: 'log', text },
        lines.flatMap(({ line, atMs }) => (line.includes(text) ? atMs : [])),
      ]),
  ];
  return all.flatMap(([cue, everyMs]) => {
    const timesMs = everyMs.filter((atMs) => atMs >= work.fromMs);
    const gapMs = median(pairs(timesMs, (a, b) => b - a).filter((ms) => ms >= 1)) ?? LONGEST_GAP_MS;
    return timesMs.length === 0
      ? []
      : { cue, timesMs, firstCount: everyMs.length - timesMs.length + 1, gapMs: Math.min(gapMs, LONGEST_GAP_MS) };
  });
}

/** The longest part of a line that has no number, id or mask in it, and so is likely to come again. */
function steadyTextOf(line: string): string | undefined {
  const parts = line
    .split(/[\w.:/+-]*\d[\w.:/+-]*|\*{3}|[\p{Cc}"]/u)
    .map((part) => part.replace(/^[^\p{L}]+|[^\p{L}]+$/gu, ''));
  const longest = parts.reduce((best, part) => (part.length > best.length ? part : best));
  return longest.length >= SHORTEST_LOG_TEXT ? longest.slice(0, LONGEST_LOG_TEXT).trim() : undefined;
}

/** Counted from the start of the work. */
export interface SlowRequest extends Span {
  readonly route?: string;
}

export function slowRequestsIn(history: History): SlowRequest[] {
  const { fromMs } = workOf(history);
  const spans = [
    ...history.requests.map(({ sentMs, endedMs, route }) => ({
      fromMs: sentMs - fromMs,
      toMs: endedMs - fromMs,
      route,
    })),
  ];
  const lengthOf = (span: Span): number => span.toMs - span.fromMs;
  const slowMs = Math.max(SLOW_TIMES * (median(spans, lengthOf) ?? 0), SHORTEST_SLOW_MS);
  // A cold start or a hiccup of the machine slows a few requests of any route, and would draw faults for nothing.
  const slowRoutes = [...group(spans, ({ route }) => route).values()].filter(
    (ofRoute) => (median(ofRoute, lengthOf) ?? 0) > slowMs,
  );
  return slowRoutes.length > 0
    ? slowRoutes.flat()
    : spans.filter((span) => lengthOf(span) > Math.max(slowMs, SHORTEST_OUTLIER_MS));
}

/** Each way to tie this moment to the latest cue before it. The cue that is least likely to be so near by chance comes first. */
export function timingsAt(atMs: number, history: History): (Timing & Pick<Sighting, 'firstCount'>)[] {
  return sightingsIn(history)
    .flatMap(({ cue, timesMs, firstCount, gapMs }) => {
      const index = timesMs.findLastIndex((timeMs) => timeMs <= atMs);
      const afterMs = atMs - (timesMs[index] ?? -Infinity);
      return afterMs > LONGEST_GAP_MS
        ? []
        : { cue, count: firstCount + index, firstCount, afterMs: Math.floor(afterMs), chance: (afterMs + 1) / gapMs };
    })
    .sort((a, b) => a.chance - b.chance);
}

/** When the requests of an opening burst can be taken to have been read. Before that, a server that stops may rightly refuse them. */
export function burstReadMs({ plan }: Experiment, { requests }: History): number {
  if (!('load' in plan) || plan.load[0]?.intervalMs !== 0) return -Infinity;
  const writesMs = requests.filter(({ phase }) => phase === 0).map(({ sentMs, writtenMs = sentMs }) => writtenMs);
  return (highest(writesMs) ?? 0) + READING_BURST_MS;
}
