import { cumsum, group, rollup, sort, sum } from 'd3-array';
import type { History } from '../../core/history/history.js';
import { isErrorLine, notableLines } from '../../core/history/notable-lines.js';
import { byTime } from '../../core/primitives/by-time.js';
import { pluralise } from '../../core/primitives/format.js';
import type { WorkItem } from '../../kinds/work-items.js';
import { type Markup, markup } from './markup.js';

const LONGEST_LOG_LINE = 300;

/** The lowest ranks are kept. */
const RANKING = {
  process: { base: 0, step: 1 },
  error: { base: 0, step: 20 },
  rare: { base: 40, step: 20 },
  end: { base: 20, step: 3 },
  loss: { base: 60, step: 3 },
} as const;

export interface LogLine {
  readonly atMs: number;
  readonly line: string;
  /** Absent for a service or a helper command. */
  readonly generation?: number;
  /** The line was longer than is shown. */
  readonly cut?: true;
  /** How many lines are left out just before this one. */
  readonly skippedBefore?: number;
}

export type OpenTime = Pick<WorkItem, 'plannedMs' | 'endedMs'>;

/** At most `most` lines: first errors and those round signals and exits, then rare ones, the log's ends and those round losses. */
export function logOf(history: History, losses: readonly OpenTime[], most: number): LogLine[] {
  const lines = wholeLog(history);
  const indexAt = (atMs: number): number => Math.min(byTime.left(lines, atMs), lines.length - 1);
  const processesMs = [history, ...history.services.values()]
    .flatMap(({ generations }) => generations)
    .flatMap(({ signals, exit }) => [...signals, ...(exit ? [exit] : [])].map(({ atMs }) => atMs));
  const notability = notableLines();
  const notable = group(lines.keys(), (index) => notability(lines[index]?.line ?? ''));
  const ranks = ranksOf(lines.length, [
    { ...RANKING.process, indexes: processesMs.map(indexAt) },
    { ...RANKING.error, indexes: notable.get('error') ?? [] },
    { ...RANKING.rare, indexes: notable.get('rare') ?? [] },
    { ...RANKING.end, indexes: [0, lines.length - 1] },
    { ...RANKING.loss, indexes: losses.flatMap(({ plannedMs, endedMs }) => [plannedMs, endedMs].map(indexAt)) },
  ]);
  return excerpt(lines, sort(lines.keys(), (index) => ranks[index]).slice(0, most));
}

function wholeLog(history: History): LogLine[] {
  const lines = history.all('logged').toSorted((a, b) => a.atMs - b.atMs);
  const skipped = rollup(
    history.all('log-skipped'),
    (skips) => sum(skips, (skip) => skip.lines),
    ({ atMs }) => byTime.left(lines, atMs),
  );
  return lines.map(({ atMs, line, service, generation }, index) => {
    const text = service ? `[${service}] ${line}` : line;
    return {
      atMs,
      line: text.slice(0, LONGEST_LOG_LINE),
      generation: generation || undefined,
      cut: text.length > LONGEST_LOG_LINE || undefined,
      skippedBefore: skipped.get(index),
    };
  });
}

/** The lines at these indexes, in order, each with the count of those that are left out before it. */
export function excerpt(lines: readonly LogLine[], indexes: readonly number[]): LogLine[] {
  const numbers = cumsum(lines, ({ skippedBefore = 0 }) => skippedBefore + 1);
  return sort(indexes).map((index, at, sorted) => ({
    ...(lines[index] as LogLine),
    skippedBefore: Number(numbers[index]) - (numbers[sorted[at - 1] ?? -1] ?? 0) - 1 || undefined,
  }));
}

interface Anchors {
  readonly indexes: readonly number[];
  readonly base: number;
  readonly step: number;
}

/** A line's rank is its distance in lines from the nearest anchor, times that anchor's `step`, plus its `base`. */
export function ranksOf(length: number, anchors: readonly Anchors[]): Float64Array {
  const ranks = new Float64Array(length).fill(Infinity);
  for (const { indexes, base, step } of anchors)
    for (const [index, distance] of distancesFrom(indexes, length).entries())
      ranks[index] = Math.min(Number(ranks[index]), base + step * distance);
  return ranks;
}

function distancesFrom(indexes: readonly number[], length: number): Float64Array {
  const distances = new Float64Array(length).fill(Infinity);
  for (const index of indexes) distances[index] = 0;
  for (let index = 1; index < length; index++)
    distances[index] = Math.min(Number(distances[index]), Number(distances[index - 1]) + 1);
  for (let index = length - 2; index >= 0; index--)
    distances[index] = Math.min(Number(distances[index]), Number(distances[index + 1]) + 1);
  return distances;
}

/** The content of a `pre`, with the errors, the gaps and the cut lines marked. */
export function logMarkup(lines: readonly LogLine[], timeOf: (atMs: number) => string): Markup {
  return markup`${lines.map(({ atMs, line, cut, skippedBefore }) => {
    const gap = skippedBefore && markup`<i>${pluralise(skippedBefore, 'line')} left out</i>\n`;
    return markup`${gap}<time>${timeOf(atMs)}</time>${isErrorLine(line) ? markup`<mark>${line}</mark>` : line}${cut && markup`<i>… cut at ${LONGEST_LOG_LINE} characters</i>`}\n`;
  })}`;
}
