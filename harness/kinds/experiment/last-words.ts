/** Chooses the lines to show from what a process wrote before its end. */

import type { EventOf } from '../../core/history/events.js';
import { leftOutMark } from '../../core/history/log-cap.js';
import { isFrame, type LineRange, tracesIn } from '../../core/history/traces.js';
import { sum } from '../../core/primitives/statistics.js';

export type Logged = EventOf<'logged'>;

/** Shown from the end of the output, and on either side of a trace. */
const PLAIN_LINES = 12;
/** Lines that come this close together were written as one message. */
const SAME_MESSAGE_MS = 100;
/** An earlier trace can be the cause of the last one, as that of a child is of its master's. */
const MOST_TRACES = 8;
const RELATED_TRACE_MS = 2000;
/** Traces are whole up to this many lines in all. Beyond that, each keeps its start and its end. */
const MOST_TRACE_LINES = 150;
const STARTS_OF_LONG_TRACES = 40;

export interface LastWords {
  readonly lines: readonly string[];
  readonly linesLeftOut: number;
  readonly hasTrace: boolean;
  /** The same for two ends that differ only in times, ids and addresses. */
  readonly signature: string;
}

/** The last traces with the lines around them, and the last lines. `servedMs`: the process still took work then. */
export function lastWords(logged: readonly Logged[], servedMs = -Infinity): LastWords {
  const texts = logged.map(({ line }) => line);
  const timeOf = (index: number): number => logged[index]?.atMs ?? Number.NaN;
  const all = tracesIn(texts);
  const lastMs = timeOf(all.at(-1)?.from ?? 0);
  const sinceMs = Math.max(lastMs - RELATED_TRACE_MS, Math.min(servedMs, lastMs - SAME_MESSAGE_MS));
  const related = all.filter(({ from }) => timeOf(from) >= sinceMs).slice(-MOST_TRACES);
  const signatures = related.map(({ from, to }) => signatureOf(texts.slice(from, to)));
  const traces = related.filter((_, index) => signatures.lastIndexOf(signatures[index] ?? '') === index);

  const isLong = sum(traces.map(({ from, to }) => to - from)) > MOST_TRACE_LINES;
  const startLines = isLong ? Math.max(PLAIN_LINES, Math.floor(STARTS_OF_LONG_TRACES / traces.length)) : Infinity;
  const shown = new Set<number>();
  const show = ({ from, to }: LineRange, nearMs?: number): void => {
    for (let index = Math.max(0, from); index < Math.min(to, logged.length); index++)
      if (nearMs === undefined || Math.abs(timeOf(index) - nearMs) <= SAME_MESSAGE_MS) shown.add(index);
  };
  for (const trace of traces) {
    const { from, to } = trace;
    const place = all.indexOf(trace);
    show({ from: Math.max(from - PLAIN_LINES, all[place - 1]?.to ?? 0), to: from }, timeOf(from));
    show({ from, to: Math.min(to, from + startLines) });
    show({ from: Math.max(from, to - PLAIN_LINES), to });
    show({ from: to, to: Math.min(to + PLAIN_LINES, all[place + 1]?.from ?? Infinity) }, timeOf(to - 1));
  }
  show({ from: Math.max(logged.length - PLAIN_LINES, traces.at(-1)?.to ?? 0), to: logged.length });

  return {
    ...withGapsMarked(logged, shown),
    hasTrace: traces.length > 0,
    signature: signatures.at(-1) ?? signatureOf(texts.slice(-3)),
  };
}

function withGapsMarked(logged: readonly Logged[], shown: Set<number>): Pick<LastWords, 'lines' | 'linesLeftOut'> {
  const lines: string[] = [];
  let [gap, linesLeftOut] = [0, 0];
  for (const [index, { line, skippedBefore = 0 }] of logged.entries()) {
    if (lines.length > 0) gap += skippedBefore + Number(!shown.has(index));
    if (!shown.has(index) || (lines.length === 0 && line.trim() === '')) continue;
    lines.push(...(gap > 0 ? [leftOutMark(gap)] : []), line);
    linesLeftOut += gap;
    gap = 0;
  }
  return { lines: lines.slice(0, lines.findLastIndex((line) => line.trim() !== '') + 1), linesLeftOut };
}

/** Of a Go dump only the first goroutine counts, which is the one that failed. */
export function signatureOf(lines: readonly string[]): string {
  return lines
    .slice(0, MOST_TRACE_LINES)
    .map((line) => line.replace(isFrame(line) ? /0x[\da-f]+/g : /\d[\da-fx-]*|\b[\da-f]{8}[\da-f-]*/gi, '#'))
    .join('\n')
    .split(/^goroutine /m, 2)
    .join();
}
