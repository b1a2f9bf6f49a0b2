/** What a timeline picture shows of a run. It is plain data of bounded size, so it can travel inside a page. */

import type { Experiment, MemoryPolicy } from '../experiment/experiment.js';
import type { KindName } from '../experiment/names.js';
import type { History } from '../history/history.js';
import type { Outcome } from '../history/request-table.js';
import type { Calendar, WorkItem, WorkItemDetail, WorkItems } from '../kinds/work-items.js';
import { percentile, toTenth } from '../primitives/statistics.js';
import { workItemsOf } from '../report/kinds.js';
import { LOOK_OF } from '../report/outcomes.js';
import { type Mark, marks, type StateSpan, stateSpans } from './worker-states.js';

export const TIMELINE_LIMITS = {
  /** With more requests than this, the answered ones appear only in bins. */
  requests: 2000,
  failures: 5000,
  generations: 1000,
  logLines: 1000,
  bins: 600,
} as const;

const LONGEST_LOG_LINE = 300;

export type DrawnItem = Omit<WorkItem, 'writtenMs'> & WorkItemDetail;

/** The units that ended within one stretch of time, by their look. */
export interface Bin extends Record<Outcome, number> {
  readonly fromMs: number;
  readonly toMs: number;
  readonly p50Ms: number | null;
  readonly p99Ms: number | null;
}

export type MemoryReading = readonly [atMs: number, mib: number, generation: number];

export interface Timeline {
  readonly kind: KindName;
  readonly endMs: number;
  readonly spans: readonly StateSpan[];
  readonly marks: readonly Mark[];
  /** By id. */
  readonly requests: readonly DrawnItem[];
  /** Empty if every request is drawn by itself. */
  readonly bins: readonly Bin[];
  readonly backlog?: WorkItems['backlog'];
  readonly calendar?: Calendar;
  readonly memory: {
    readonly source: 'rss' | 'reported';
    readonly readings: readonly MemoryReading[];
    readonly limitMiB?: number;
  };
  readonly log: readonly { readonly atMs: number; readonly line: string }[];
  readonly omitted: Readonly<Record<'failures' | 'generations' | 'logLines', number>>;
}

export function timelineOf(history: History, experiment: Experiment): Timeline {
  const { all, detailOf, backlog, calendar } = workItemsOf(experiment, history);
  const wentWell = ({ outcome }: WorkItem): boolean => LOOK_OF[outcome] === 'answered';
  const losses = all.filter((unit) => !wentWell(unit));
  const binned = all.length > TIMELINE_LIMITS.requests;
  const requests = [...(binned ? [] : all.filter(wentWell)), ...losses.take(TIMELINE_LIMITS.failures)].map(
    (unit): DrawnItem => {
      const { id, plannedMs, endedMs, outcome } = unit;
      return { id, plannedMs, endedMs, outcome, ...detailOf(unit) };
    },
  );
  const early = ({ generation }: { readonly generation: number }): boolean => generation <= TIMELINE_LIMITS.generations;
  const logged = history.all('logged');
  const half = TIMELINE_LIMITS.logLines / 2;

  return {
    kind: experiment.kind,
    endMs: Math.max(history.endMs, 1),
    spans: stateSpans(history).filter(early),
    marks: marks(history).filter(early),
    requests: requests.sort((a, b) => a.id - b.id),
    bins: binned ? binsOf(all, history.endMs) : [],
    backlog: backlog && thinned(backlog),
    calendar,
    memory: memoryOf(history, 'worker' in experiment ? experiment.supervisor.memory : undefined),
    log: logged
      .filter((_, index) => index < half || index >= logged.length - half)
      .map(({ atMs, line }) => ({ atMs, line: line.slice(0, LONGEST_LOG_LINE) })),
    omitted: {
      failures: Math.max(0, losses.length - TIMELINE_LIMITS.failures),
      generations: Math.max(0, history.generations.length - TIMELINE_LIMITS.generations),
      logLines: Math.max(0, logged.length - TIMELINE_LIMITS.logLines),
    },
  };
}

function binsOf(units: Iterable<WorkItem>, endMs: number): Bin[] {
  const widthMs = endMs / TIMELINE_LIMITS.bins;
  const bins = Array.from({ length: TIMELINE_LIMITS.bins }, () => ({
    latenciesMs: [] as number[],
    rejected: 0,
    dropped: 0,
  }));
  for (const { outcome, plannedMs, endedMs } of units) {
    const bin = bins[Math.floor(endedMs / widthMs)] ?? bins.at(-1);
    const look = LOOK_OF[outcome];
    if (look === 'answered') bin?.latenciesMs.push(endedMs - plannedMs);
    else if (bin) bin[look]++;
  }

  return bins.map(({ latenciesMs, ...losses }, index) => ({
    fromMs: index * widthMs,
    toMs: (index + 1) * widthMs,
    answered: latenciesMs.length,
    ...losses,
    p50Ms: toTenth(percentile(latenciesMs, 0.5)),
    p99Ms: toTenth(percentile(latenciesMs, 0.99)),
  }));
}

/** Of a long series, every so many points, each one that holds for long, and the peak. */
function thinned(series: NonNullable<WorkItems['backlog']>): WorkItems['backlog'] {
  const every = Math.ceil(series.length / TIMELINE_LIMITS.requests);
  const longMs = (series.at(-1)?.[0] ?? 0) / TIMELINE_LIMITS.bins;
  const peak = series.reduce((best, point) => (point[1] > best[1] ? point : best), [0, 0]);
  return series.filter(
    (point, index) => index % every === 0 || point === peak || (series[index + 1]?.[0] ?? Infinity) - point[0] > longMs,
  );
}

/** The figure that the limit applies to; with no limit, the fixture's own if it gave any. */
function memoryOf(history: History, memory: MemoryPolicy | undefined): Timeline['memory'] {
  const source = (memory ? memory.source === 'reported' : history.all('reported').length > 0) ? 'reported' : 'rss';
  const all =
    source === 'rss'
      ? history.all('measured').map(({ atMs, rssMiB, generation }): MemoryReading => [atMs, rssMiB, generation])
      : history.all('reported').map(({ atMs, heldMiB, generation }): MemoryReading => [atMs, heldMiB, generation]);
  // The highest of each stretch is kept, because the peak is what meets the limit.
  const peaks = new Map<number, MemoryReading>();
  for (const reading of all) {
    const bin = Math.floor((reading[0] / history.endMs) * TIMELINE_LIMITS.bins);
    if (reading[1] >= (peaks.get(bin)?.[1] ?? 0)) peaks.set(bin, reading);
  }
  return { source, readings: [...peaks.values()], limitMiB: memory?.limitMiB };
}
