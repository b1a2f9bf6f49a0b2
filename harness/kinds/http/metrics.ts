import { sum } from 'd3-array';
import { stopSignal, unavailableSpans } from '../../core/history/generation.js';
import type { History } from '../../core/history/history.js';
import type { Outcome, Request } from '../../core/history/request-table.js';
import type { LazyList } from '../../core/primitives/lazy-list.js';
import { highest, lowest, percentile, toTenth } from '../../core/primitives/statistics.js';
import { fixtureOf } from '../../engine/launchers/fixture/launcher.js';
import { INVARIANT_METRICS } from '../shared/process/invariants.js';
import { type Measured, PROCESS_METRICS, STOP_METRICS } from '../shared/process/metrics.js';
import type { ProcessPlan } from '../shared/process/plan.js';
import { FLOW_METRICS } from './flows/metrics.js';
import { readySpans } from './replicas.js';
import { MESSAGE_METRICS } from './websockets.js';
import { WRITE_METRICS } from './writes/metrics.js';

/** Those that every run has. */
export const REQUEST_METRICS = {
  sent: { label: { en: 'Sent', tr: 'Gönderilen' }, better: 'neither', measure: ({ requests }) => requests.length },
  answered: { label: { en: 'Answered', tr: 'Yanıtlanan' }, better: 'higher', measure: outcomes('answered') },
  rejected: { label: { en: 'Rejected', tr: 'Reddedilen' }, better: 'lower', measure: outcomes('rejected') },
  dropped: { label: { en: 'Dropped', tr: 'Düşen' }, better: 'lower', measure: outcomes('dropped') },
  ...PROCESS_METRICS,
  peakReportedMiB: {
    label: { en: 'Peak reported (MiB)', tr: 'Bildirilen en yüksek bellek (MiB)' },
    better: 'lower',
    measure: ofFixture((history) => highest(history.all('reported').map(({ heldMiB }) => heldMiB)) ?? 0),
  },
  evicted: { label: { en: 'Evicted', tr: 'Tahliye edilen' }, better: 'lower', measure: ofFixture(evicted) },
  downtimeMs: {
    label: { en: 'Downtime (ms)', tr: 'Kesinti (ms)' },
    better: 'lower',
    varies: 'always',
    measure: downtimeMs,
  },
  ...STOP_METRICS,
  latencyP50Ms: {
    label: { en: 'Latency p50 (ms)', tr: 'Gecikme p50 (ms)' },
    better: 'lower',
    varies: 'always',
    measure: latencyMs(0.5),
  },
  latencyP99Ms: {
    label: { en: 'Latency p99 (ms)', tr: 'Gecikme p99 (ms)' },
    better: 'lower',
    varies: 'always',
    measure: latencyMs(0.99),
  },
  sendLagP99Ms: {
    label: { en: 'Send lag p99 (ms)', tr: 'Gönderim gecikmesi p99 (ms)' },
    better: 'lower',
    varies: 'harness',
    measure: sendLagP99Ms,
  },
  retries: {
    label: { en: 'Retries', tr: 'Yeniden deneme' },
    better: 'lower',
    measure: ofRetries(({ retries }) => retries.length),
  },
  recovered: {
    label: { en: 'Recovered', tr: 'Kurtarılan' },
    better: 'neither',
    measure: ofRetries(({ retries }) => retries.filter(({ outcome }) => outcome === 'answered').length),
  },
  leastReady: { label: { en: 'Fewest ready', tr: 'En az hazır' }, better: 'higher', measure: leastReady },
  deployMs: { label: { en: 'Deploy (ms)', tr: 'Dağıtım (ms)' }, better: 'lower', varies: 'always', measure: deployMs },
} satisfies Record<string, Measured>;

export const HTTP_METRICS = {
  ...REQUEST_METRICS,
  ...FLOW_METRICS,
  ...WRITE_METRICS,
  ...INVARIANT_METRICS,
  ...MESSAGE_METRICS,
};

function sendLagP99Ms({ requests }: History): number | null {
  const lagsMs = requests.map(({ sentMs, plannedMs }) => sentMs - plannedMs);
  return toTenth(percentile(lagsMs, 0.99));
}

function outcomes(wanted: Outcome): Measured['measure'] {
  return ({ requests }) => requests.filter(({ outcome }) => outcome === wanted).length;
}

function ofFixture(compute: (history: History) => number): Measured['measure'] {
  return (history, { worker }) => (fixtureOf(worker.program) ? compute(history) : null);
}

function ofRetries(compute: (history: History) => number): Measured['measure'] {
  return (history, { load }) => (load.some(({ retries }) => retries > 0) ? compute(history) : null);
}

function leastReady(history: History, { balanced }: ProcessPlan): number | null {
  const spans = balanced ? readySpans(history) : [];
  return lowest(spans.map(({ ready }) => ready));
}

/** The duration of the longest deploy that finished. */
function deployMs(history: History): number | null {
  const finished = history.all('deploy-ended').filter(({ stalled }) => !stalled);
  return toTenth(highest(finished.map(({ beganMs, atMs }) => atMs - beganMs)));
}

function latencyMs(share: number): Measured['measure'] {
  return ({ requests }) => latencyOf(requests, share);
}

export function latencyOf(requests: LazyList<Request>, share: number): number | null {
  const answered = requests.filter(({ outcome }) => outcome === 'answered');
  return toTenth(
    percentile(
      answered.map(({ endedMs, plannedMs }) => endedMs - plannedMs),
      share,
    ),
  );
}

/** Each report holds its generation's running total. */
function evicted(history: History): number {
  return sum([...new Map(history.all('reported').map((report) => [report.generation, report.evicted])).values()]);
}

/**
 * The total time from each serving worker's end until the next one serves, or the run ends, and the time for which one was
 * unready or had lost its listener. A `stop` is not downtime.
 */
function downtimeMs(history: History, { balanced }: ProcessPlan): number | null {
  if (balanced)
    return toTenth(sum(readySpans(history).map(({ fromMs, toMs, ready }) => (ready === 0 ? toMs - fromMs : 0))));
  const { generations, endMs } = history;
  const served = generations.filter(({ upMs }) => upMs !== undefined);
  if (served.length === 0) return null;
  const gapsMs = served.map((generation, index) => {
    const reason = generation.stopping?.reason;
    const downMs = stopSignal(generation)?.atMs ?? generation.exit?.atMs ?? endMs;
    const whileUpMs = sum(unavailableSpans(generation, downMs), ({ fromMs, toMs }) => toMs - fromMs);
    if (reason === 'stop' || (reason === 'replace' && generation.decided?.decision === 'stay-down')) return whileUpMs;
    return whileUpMs + Math.max(0, (served[index + 1]?.upMs ?? endMs) - downMs);
  });
  return toTenth(sum(gapsMs));
}
