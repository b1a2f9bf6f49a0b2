/** A run's timeline as plain data of bounded size, so that a page can embed it. */

import type { History } from '../../core/history/history.js';
import type { Outcome } from '../../core/history/request-table.js';
import type { Label } from '../../core/primitives/label.js';
import type { Span } from '../../core/primitives/span.js';
import { percentile, toTenth } from '../../core/primitives/statistics.js';
import type { MemoryPolicy } from '../../engine/supervisor/policy.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { KindName } from '../../kinds/experiment/names.js';
import type { Calendar, WorkItem, WorkItemDetail, WorkItems, WorkUnit } from '../../kinds/work-items.js';
import { type LogLine, logOf } from './log.js';
import { type DrawnGroup, sampleLosses } from './loss-sample.js';
import { type Mark, marks, type ServiceStates, type StateSpan, serviceStates, stateSpans } from './worker-states.js';

export const TIMELINE_LIMITS = {
  /** With more requests than this, the answered ones appear only in bins. */
  requests: 2000,
  failures: 5000,
  generations: 1000,
  logLines: 1000,
  bins: 600,
} as const;

export type DrawnItem = Omit<WorkItem, 'writtenMs'> & WorkItemDetail & { readonly look: Outcome };

/** Counts the work items that ended within one interval, by `look`. */
interface Bin extends Span, Record<Outcome, number> {
  readonly p50Ms: number | null;
  readonly p99Ms: number | null;
}

type MemoryReading = readonly [atMs: number, mib: number, generation: number];

export interface Timeline {
  readonly kind: KindName;
  readonly unit: Pick<WorkUnit, 'noun' | 'label'>;
  /** The successful outcome comes first. */
  readonly outcomes: readonly { readonly outcome: string; readonly look: Outcome; readonly label: Label }[];
  readonly endMs: number;
  readonly spans: readonly StateSpan[];
  readonly marks: readonly Mark[];
  readonly services?: readonly ServiceStates[];
  /** When the first of the writes that were lost had been answered. */
  readonly lostWritesMs?: readonly number[];
  /** By id. */
  readonly requests: readonly DrawnItem[];
  /** In a binned run: the first of the answered requests that explain a harm. They are listed, and not drawn. */
  readonly ofHarm?: readonly DrawnItem[];
  /** Empty if every request is drawn by itself. */
  readonly bins: readonly Bin[];
  readonly requestLines?: WorkItems['requestLines'];
  readonly backlog?: WorkItems['backlog'];
  readonly calendar?: Calendar;
  readonly memory: {
    readonly source: 'rss' | 'reported';
    readonly readings: readonly MemoryReading[];
    readonly limitMiB?: number;
  };
  readonly log: readonly LogLine[];
  /** Of all the losses, drawn or not. */
  readonly groups: readonly DrawnGroup[];
  readonly omitted: Readonly<Record<'failures' | 'generations' | 'logLines', number>>;
}

export function timelineOf(history: History, experiment: Experiment): Timeline {
  const { plan, definition } = experiment;
  const { noun, label, outcomes } = definition.unit;
  const { all, detailOf, backlog, calendar, lostWritesMs, isOfHarm, requestLines } = definition.workItems(
    plan,
    history,
  );
  const lookOf = ({ outcome }: WorkItem): Outcome => outcomes[outcome] ?? 'dropped';
  const wentWell = (item: WorkItem): boolean => lookOf(item) === 'answered';
  const losses = all.filter((item) => !wentWell(item));
  const binned = all.length > TIMELINE_LIMITS.requests;
  // Only the losses of requests have totals finer than their outcome.
  const groupOf = (item: WorkItem): Omit<DrawnGroup, 'count'> => {
    const { how, stage, why, route } = experiment.kind === 'http' ? detailOf(item) : ({} as Partial<WorkItemDetail>);
    return { outcome: item.outcome, how, stage, why, route };
  };
  const { sample, groups } = sampleLosses(losses, groupOf, TIMELINE_LIMITS.failures);
  const log = logOf(history, sample, TIMELINE_LIMITS.logLines);
  const drawn = (item: WorkItem): DrawnItem => {
    const { id, plannedMs, endedMs, outcome } = item;
    return { id, plannedMs, endedMs, outcome, look: lookOf(item), ...detailOf(item) };
  };
  const requests = [...(binned ? [] : all.filter(wentWell)), ...sample].map(drawn);
  const early = ({ generation }: { readonly generation: number }): boolean => generation <= TIMELINE_LIMITS.generations;
  return {
    kind: experiment.kind,
    unit: { noun, label },
    outcomes: Object.entries(outcomes).map(([outcome, look]) => ({
      outcome,
      look,
      label: definition.metrics[outcome]?.label ?? label,
    })),
    endMs: Math.max(history.endMs, 1),
    spans: stateSpans(history).filter(early),
    marks: marks(history).filter(early),
    services:
      history.services.size > 0
        ? serviceStates(history).map(({ name, spans, marks }) => ({
            name,
            spans: spans.filter(early),
            marks: marks.filter(early),
          }))
        : undefined,
    lostWritesMs: lostWritesMs?.take(TIMELINE_LIMITS.failures),
    requests: requests.sort((a, b) => a.id - b.id),
    ofHarm:
      binned && isOfHarm
        ? all
            .filter((item) => wentWell(item) && isOfHarm(item))
            .take(TIMELINE_LIMITS.requests)
            .map(drawn)
        : undefined,
    bins: binned ? binsOf(all, lookOf, history.endMs) : [],
    requestLines,
    backlog: backlog && downsampled(backlog),
    calendar,
    memory: memoryOf(history, 'worker' in plan ? plan.supervisor.memory : undefined),
    log,
    groups,
    omitted: {
      failures: losses.length - sample.length,
      generations: Math.max(0, history.generations.length - TIMELINE_LIMITS.generations),
      logLines: history.all('logged').length - log.length,
    },
  };
}

function binsOf(items: Iterable<WorkItem>, lookOf: (item: WorkItem) => Outcome, endMs: number): Bin[] {
  const widthMs = endMs / TIMELINE_LIMITS.bins;
  const bins = Array.from({ length: TIMELINE_LIMITS.bins }, () => ({
    latenciesMs: [] as number[],
    rejected: 0,
    dropped: 0,
  }));
  for (const item of items) {
    const { plannedMs, endedMs } = item;
    const bin = bins[Math.floor(endedMs / widthMs)] ?? bins.at(-1);
    const look = lookOf(item);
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

/** Downsamples a series: keeps every nth point, each long-lasting point, and the peak. */
function downsampled(series: NonNullable<WorkItems['backlog']>): WorkItems['backlog'] {
  const every = Math.ceil(series.length / TIMELINE_LIMITS.requests);
  const longMs = (series.at(-1)?.[0] ?? 0) / TIMELINE_LIMITS.bins;
  const peak = series.reduce((best, point) => (point[1] > best[1] ? point : best), [0, 0]);
  return series.filter(
    (point, index) => index % every === 0 || point === peak || (series[index + 1]?.[0] ?? Infinity) - point[0] > longMs,
  );
}

/** The memory readings that the limit applies to. With no limit, the fixture's reports if any, or else RSS. */
function memoryOf(history: History, memory: MemoryPolicy | undefined): Timeline['memory'] {
  const source = (memory ? memory.source === 'reported' : history.all('reported').length > 0) ? 'reported' : 'rss';
  const all =
    source === 'rss'
      ? history.all('measured').map(({ atMs, rssMiB, generation }): MemoryReading => [atMs, rssMiB, generation])
      : history.all('reported').map(({ atMs, heldMiB, generation }): MemoryReading => [atMs, heldMiB, generation]);
  // Keep each bin's highest reading, because the peak is what hits the limit.
  const peaks = new Map<number, MemoryReading>();
  for (const reading of all) {
    const bin = Math.floor((reading[0] / history.endMs) * TIMELINE_LIMITS.bins);
    if (reading[1] >= (peaks.get(bin)?.[1] ?? 0)) peaks.set(bin, reading);
  }
  return { source, readings: [...peaks.values()], limitMiB: memory?.limitMiB };
}

/** What the page's script knows of a run. */
export interface RunData {
  readonly title: string;
  readonly timeline: Timeline;
  readonly settings: Readonly<Record<string, string>>;
  /** More of the log than the timeline has, for the detail of a request. */
  readonly packedLog?: string;
}
