import { bisector, sum } from 'd3-array';
import type { EventOf } from '../../core/history/events.js';
import type { History } from '../../core/history/history.js';
import { pluralise } from '../../core/primitives/format.js';
import { type Markup, markup } from './markup.js';

const LONGEST_LOG_LINE = 300;

/** A line's rank is its distance in lines from the nearest event, times that event's `step`, plus its `base`. The lowest are kept. */
const RANKING = { process: { base: 0, step: 1 }, end: { base: 20, step: 3 }, loss: { base: 60, step: 3 } } as const;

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

const byTime = bisector(({ atMs }: { readonly atMs: number }) => atMs);

/** At most `most` lines: first those round signals and exits, then the ends of the log and those round the losses. */
export function logOf(history: History, lossesMs: readonly number[], most: number): LogLine[] {
  const lines = history.all('logged').toSorted((a, b) => a.atMs - b.atMs);
  const processesMs = [history, ...history.services.values()]
    .flatMap(({ generations }) => generations)
    .flatMap(({ signals, exit }) => [...signals, ...(exit ? [exit] : [])].map(({ atMs }) => atMs));
  const ranks = new Float64Array(lines.length).fill(Infinity);
  for (const [timesMs, { base, step }] of [
    [processesMs, RANKING.process],
    [[0, Infinity], RANKING.end],
    [lossesMs, RANKING.loss],
  ] as const) {
    const distances = distancesFrom(
      timesMs.map((atMs) => Math.min(byTime.left(lines, atMs), lines.length - 1)),
      lines.length,
    );
    for (const [index, distance] of distances.entries())
      ranks[index] = Math.min(Number(ranks[index]), base + step * distance);
  }
  const kept = [...lines.keys()]
    .sort((a, b) => Number(ranks[a]) - Number(ranks[b]))
    .slice(0, most)
    .sort((a, b) => a - b);
  const skips = history.all('log-skipped').toSorted((a, b) => a.atMs - b.atMs);
  return kept.map((index, at): LogLine => {
    const { atMs, line, service, generation } = lines[index] as EventOf<'logged'>;
    const previous = kept[at - 1] ?? -1;
    const byRun = skips.slice(byTime.right(skips, lines[previous]?.atMs ?? -1), byTime.right(skips, atMs));
    const text = service ? `[${service}] ${line}` : line;
    return {
      atMs,
      line: text.slice(0, LONGEST_LOG_LINE),
      generation: generation || undefined,
      cut: text.length > LONGEST_LOG_LINE || undefined,
      skippedBefore: index - previous - 1 + sum(byRun, (skip) => skip.lines) || undefined,
    };
  });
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

/** The content of a `pre`, with the gaps and the cut lines marked. */
export function logMarkup(lines: readonly LogLine[], timeOf: (atMs: number) => string): Markup {
  return markup`${lines.map(({ atMs, line, cut, skippedBefore }) => {
    const gap = skippedBefore && markup`<i>${pluralise(skippedBefore, 'line')} left out</i>\n`;
    return markup`${gap}<time>${timeOf(atMs)}</time>${line}${cut && markup`<i>… cut at ${LONGEST_LOG_LINE} characters</i>`}\n`;
  })}`;
}
