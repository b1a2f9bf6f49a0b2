import type { ProcessPlan } from '../../experiment/experiment.js';
import { METRICS_OF, type MetricName, type RESTART_METRICS } from '../../experiment/names.js';
import type { SignalReason } from '../../history/events.js';
import { restartDelayMs, signalFor, stopSignal } from '../../history/generation.js';
import type { GenerationRecord, History } from '../../history/history.js';
import type { Outcome } from '../../history/request-table.js';
import { highest, percentile, sum, toTenth } from '../../primitives/statistics.js';
import { readySpans } from './replicas.js';

/** Null: not measured. */
export type MetricValue = number | boolean | null;
/** By name. Which there are depends on the kind of experiment. */
export type Metrics = Readonly<Record<string, MetricValue>> & {
  readonly [Name in MetricName]?: Name extends 'gaveUp' ? boolean : number | null;
};

export interface MetricInfo {
  /** Which way is an improvement. */
  readonly better: 'higher' | 'lower' | 'neither';
  /** Times and RSS differ between any two real runs. `harness` marks a figure that is not about the worker at all. */
  readonly varies?: 'always' | 'harness';
}

interface Metric extends MetricInfo {
  measure(history: History, plan: ProcessPlan): MetricValue;
}

export const METRICS: Readonly<Record<MetricName<'http'>, Metric>> = {
  sent: { better: 'neither', measure: ({ requests }) => requests.length },
  answered: { better: 'higher', measure: outcomes('answered') },
  rejected: { better: 'lower', measure: outcomes('rejected') },
  dropped: { better: 'lower', measure: outcomes('dropped') },
  restarts: { better: 'lower', measure: restarts },
  restartDelayMs: { better: 'neither', measure: allRestartDelaysMs },
  gaveUp: { better: 'lower', measure: gaveUp },
  memoryKills: { better: 'lower', measure: signalled('memory') },
  graceKills: { better: 'lower', measure: signalled('grace') },
  livenessKills: { better: 'lower', measure: signalled('liveness') },
  peakRssMiB: {
    better: 'lower',
    varies: 'always',
    measure: peakRssMiB,
  },
  peakReportedMiB: {
    better: 'lower',
    measure: ofFixture((history) => highest(history.all('reported').map(({ heldMiB }) => heldMiB)) ?? 0),
  },
  evicted: { better: 'lower', measure: ofFixture(evicted) },
  downtimeMs: { better: 'lower', varies: 'always', measure: downtimeMs },
  stopMs: { better: 'lower', varies: 'always', measure: stopMs },
  latencyP50Ms: { better: 'lower', varies: 'always', measure: latencyMs(0.5) },
  latencyP99Ms: { better: 'lower', varies: 'always', measure: latencyMs(0.99) },
  retries: { better: 'lower', measure: ofRetries(({ retries }) => retries.length) },
  recovered: {
    better: 'neither',
    measure: ofRetries(({ retries }) => retries.filter(({ outcome }) => outcome === 'answered').length),
  },
  leastReady: { better: 'higher', measure: leastReady },
  deployMs: { better: 'lower', varies: 'always', measure: deployMs },
  sendLagP99Ms: {
    better: 'lower',
    varies: 'harness',
    measure: ({ requests }) =>
      toTenth(
        percentile(
          requests.map(({ sentMs, plannedMs }) => sentMs - plannedMs),
          0.99,
        ),
      ),
  },
};

export function measure(
  history: History,
  plan: ProcessPlan,
  names: readonly MetricName<'http'>[] = METRICS_OF.http,
): Metrics {
  return Object.fromEntries(names.map((name) => [name, METRICS[name].measure(history, plan)])) as Metrics;
}

export function measureRestarts(history: History): Required<Pick<Metrics, (typeof RESTART_METRICS)[number]>> {
  return { restarts: restarts(history), restartDelayMs: allRestartDelaysMs(history), gaveUp: gaveUp(history) };
}

function restarts({ generations }: History): number {
  return generations.filter(({ decided }) => decided?.decision === 'restart').length;
}

function allRestartDelaysMs({ generations }: History): number {
  return sum(generations.map(restartDelayMs));
}

function gaveUp({ generations }: History): boolean {
  return generations.some(({ decided }) => decided?.decision === 'give-up');
}

function outcomes(wanted: Outcome): Metric['measure'] {
  return ({ requests }) => requests.filter(({ outcome }) => outcome === wanted).length;
}

function signalled(reason: SignalReason): Metric['measure'] {
  return ({ generations }) => generations.filter((generation) => signalFor(generation, reason)).length;
}

function ofFixture(figure: (history: History) => number): Metric['measure'] {
  return (history, { worker }) => ('fixture' in worker.program ? figure(history) : null);
}

function ofRetries(figure: (history: History) => number): Metric['measure'] {
  return (history, { load }) => (load.some(({ retries }) => retries > 0) ? figure(history) : null);
}

function leastReady(history: History, { balanced }: ProcessPlan): number | null {
  const spans = balanced ? readySpans(history) : [];
  return spans.length === 0 ? null : spans.reduce((least, { ready }) => Math.min(least, ready), Infinity);
}

/** The longest of those that finished. */
function deployMs(history: History): number | null {
  return toTenth(
    highest(history.all('deploy-ended').flatMap(({ beganMs, atMs, stalled }) => (stalled ? [] : atMs - beganMs))),
  );
}

function latencyMs(share: number): Metric['measure'] {
  return ({ requests }) => {
    const answered = requests.filter(({ outcome }) => outcome === 'answered');
    return toTenth(
      percentile(
        answered.map(({ endedMs, plannedMs }) => endedMs - plannedMs),
        share,
      ),
    );
  };
}

/** A reading that happens to catch a failing start is luck, so only generations that served or hit the limit count. */
function peakRssMiB(history: History): number | null {
  const counts = (generation: GenerationRecord | undefined): boolean =>
    generation !== undefined && (generation.upMs !== undefined || generation.signals.length > 0);
  return highest(
    history
      .all('measured')
      .flatMap(({ generation, rssMiB }) => (counts(history.generations[generation - 1]) ? rssMiB : [])),
  );
}

/** Each report holds its generation's running total. */
function evicted(history: History): number {
  return sum([...new Map(history.all('reported').map((report) => [report.generation, report.evicted])).values()]);
}

/** From each loss of a serving worker to the next one that serves, or to the end. A `stop` is not downtime. */
function downtimeMs(history: History, { balanced }: ProcessPlan): number | null {
  if (balanced)
    return toTenth(sum(readySpans(history).map(({ fromMs, toMs, ready }) => (ready === 0 ? toMs - fromMs : 0))));
  const { generations, endMs } = history;
  const served = generations.filter(({ upMs }) => upMs !== undefined);
  if (served.length === 0) return null;
  const gapsMs = served.map((generation, index) => {
    const reason = generation.stopping?.reason;
    if (reason === 'stop' || (reason === 'replace' && generation.decided?.decision === 'stay-down')) return 0;
    const downMs = stopSignal(generation)?.atMs ?? generation.exit?.atMs ?? endMs;
    return Math.max(0, (served[index + 1]?.upMs ?? endMs) - downMs);
  });
  return toTenth(sum(gapsMs));
}

function stopMs({ generations }: History): number | null {
  const stopsMs = generations.flatMap((generation) => {
    const signal = stopSignal(generation);
    return signal && generation.exit ? [generation.exit.atMs - signal.atMs] : [];
  });
  return toTenth(highest(stopsMs));
}
