/** What a timeline picture shows of a run. It is plain data of bounded size, so it can travel inside a page. */

import type { Experiment, MemoryPolicy } from '../../experiment/experiment.js';
import type { KindName } from '../../experiment/vocabulary.js';
import { percentile, toTenth } from '../../judge/figures.js';
import type { Ledger } from '../../judge/ledger.js';
import type { Outcome } from '../../judge/request-table.js';
import { unitsOf } from '../kinds.js';
import { LOOK_OF } from '../outcomes.js';
import { type Mark, marks, type StateSpan, stateSpans } from '../timeline.js';
import type { Calendar, Detail, Unit, Units } from '../units.js';

export const PICTURE_LIMITS = {
  /** With more requests than this, the answered ones appear only in bins. */
  requests: 2000,
  failures: 5000,
  generations: 1000,
  logLines: 1000,
  bins: 600,
} as const;

const LONGEST_LOG_LINE = 300;

export type DrawnUnit = Omit<Unit, 'writtenMs'> & Detail;

/** The units that ended within one stretch of time, by their look. */
export interface Bin extends Record<Outcome, number> {
  readonly fromMs: number;
  readonly toMs: number;
  readonly p50Ms: number | null;
  readonly p99Ms: number | null;
}

export type Reading = readonly [atMs: number, mib: number, generation: number];

export interface Picture {
  readonly kind: KindName;
  readonly endMs: number;
  readonly spans: readonly StateSpan[];
  readonly marks: readonly Mark[];
  /** By id. */
  readonly requests: readonly DrawnUnit[];
  /** Empty if every request is drawn by itself. */
  readonly bins: readonly Bin[];
  readonly backlog?: Units['backlog'];
  readonly calendar?: Calendar;
  readonly memory: {
    readonly source: 'rss' | 'reported';
    readonly readings: readonly Reading[];
    readonly limitMiB?: number;
  };
  readonly log: readonly { readonly atMs: number; readonly line: string }[];
  readonly omitted: Readonly<Record<'failures' | 'generations' | 'logLines', number>>;
}

export function pictureOf(ledger: Ledger, experiment: Experiment): Picture {
  const { all, detailOf, backlog, calendar } = unitsOf(experiment, ledger);
  const wentWell = ({ outcome }: Unit): boolean => LOOK_OF[outcome] === 'answered';
  const losses = all.filter((unit) => !wentWell(unit));
  const binned = all.length > PICTURE_LIMITS.requests;
  const requests = [...(binned ? [] : all.filter(wentWell)), ...losses.take(PICTURE_LIMITS.failures)].map(
    (unit): DrawnUnit => {
      const { id, plannedMs, endedMs, outcome } = unit;
      return { id, plannedMs, endedMs, outcome, ...detailOf(unit) };
    },
  );
  const early = ({ generation }: { readonly generation: number }): boolean => generation <= PICTURE_LIMITS.generations;
  const logged = ledger.all('logged');
  const half = PICTURE_LIMITS.logLines / 2;

  return {
    kind: experiment.kind,
    endMs: Math.max(ledger.endMs, 1),
    spans: stateSpans(ledger).filter(early),
    marks: marks(ledger).filter(early),
    requests: requests.sort((a, b) => a.id - b.id),
    bins: binned ? binsOf(all, ledger.endMs) : [],
    backlog: backlog && thinned(backlog),
    calendar,
    memory: memoryOf(ledger, 'worker' in experiment ? experiment.supervisor.memory : undefined),
    log: logged
      .filter((_, index) => index < half || index >= logged.length - half)
      .map(({ atMs, line }) => ({ atMs, line: line.slice(0, LONGEST_LOG_LINE) })),
    omitted: {
      failures: Math.max(0, losses.length - PICTURE_LIMITS.failures),
      generations: Math.max(0, ledger.lives.length - PICTURE_LIMITS.generations),
      logLines: Math.max(0, logged.length - PICTURE_LIMITS.logLines),
    },
  };
}

function binsOf(units: Iterable<Unit>, endMs: number): Bin[] {
  const widthMs = endMs / PICTURE_LIMITS.bins;
  const bins = Array.from({ length: PICTURE_LIMITS.bins }, () => ({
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
function thinned(series: NonNullable<Units['backlog']>): Units['backlog'] {
  const every = Math.ceil(series.length / PICTURE_LIMITS.requests);
  const longMs = (series.at(-1)?.[0] ?? 0) / PICTURE_LIMITS.bins;
  const peak = series.reduce((best, point) => (point[1] > best[1] ? point : best), [0, 0]);
  return series.filter(
    (point, index) => index % every === 0 || point === peak || (series[index + 1]?.[0] ?? Infinity) - point[0] > longMs,
  );
}

/** The figure that the limit applies to; with no limit, the fixture's own if it gave any. */
function memoryOf(ledger: Ledger, memory: MemoryPolicy | undefined): Picture['memory'] {
  const source = (memory ? memory.source === 'reported' : ledger.all('reported').length > 0) ? 'reported' : 'rss';
  const all =
    source === 'rss'
      ? ledger.all('measured').map(({ atMs, rssMiB, generation }): Reading => [atMs, rssMiB, generation])
      : ledger.all('reported').map(({ atMs, heldMiB, generation }): Reading => [atMs, heldMiB, generation]);
  // The highest of each stretch is kept, because the peak is what meets the limit.
  const peaks = new Map<number, Reading>();
  for (const reading of all) {
    const bin = Math.floor((reading[0] / ledger.endMs) * PICTURE_LIMITS.bins);
    if (reading[1] >= (peaks.get(bin)?.[1] ?? 0)) peaks.set(bin, reading);
  }
  return { source, readings: [...peaks.values()], limitMiB: memory?.limitMiB };
}
