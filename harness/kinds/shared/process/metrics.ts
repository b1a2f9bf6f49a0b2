import { sum } from 'd3-array';
import type { SignalReason } from '../../../core/history/events.js';
import { restartDelayMs, signalFor, stopSignal } from '../../../core/history/generation.js';
import type { GenerationRecord, History } from '../../../core/history/history.js';
import { highest, toTenth } from '../../../core/primitives/statistics.js';
import type { Metric, Metrics, MetricValue } from '../../../judge/metric.js';
import { overMemoryLimit } from './over-memory-limit.js';
import type { ProcessPlan } from './plan.js';

/** A metric that is worked out from the history and the plan alone. */
export interface Measured extends Metric {
  measure(history: History, plan: ProcessPlan): MetricValue;
}

export const RESTART_METRICS = {
  restarts: { label: { en: 'Restarts', tr: 'Yeniden başlatma' }, better: 'lower', measure: restarts },
  restartDelayMs: {
    label: { en: 'Restart delay (ms)', tr: 'Yeniden başlatma gecikmesi (ms)' },
    better: 'neither',
    measure: allRestartDelaysMs,
  },
  gaveUp: { label: { en: 'Gave up', tr: 'Vazgeçildi' }, better: 'lower', measure: gaveUp },
} satisfies Record<string, Measured>;

export const PROCESS_METRICS = {
  ...RESTART_METRICS,
  memoryKills: {
    label: { en: 'Memory kills', tr: 'Bellek nedeniyle sonlandırma' },
    better: 'lower',
    measure: (history, plan) => overMemoryLimit(history, plan).length,
  },
  graceKills: {
    label: { en: 'Grace kills', tr: 'Süre aşımında sonlandırma' },
    better: 'lower',
    measure: signalled('grace'),
  },
  livenessKills: {
    label: { en: 'Liveness kills', tr: 'Canlılık nedeniyle sonlandırma' },
    better: 'lower',
    measure: signalled('liveness'),
  },
  peakRssMiB: {
    label: { en: 'Peak RSS (MiB)', tr: 'En yüksek RSS (MiB)' },
    better: 'lower',
    varies: 'always',
    measure: peakRssMiB,
  },
} satisfies Record<string, Measured>;

export const STOP_METRICS = {
  stopMs: {
    label: { en: 'Time to stop (ms)', tr: 'Durma süresi (ms)' },
    better: 'lower',
    varies: 'always',
    measure: stopMs,
  },
} satisfies Record<string, Measured>;

export function measure(metrics: Readonly<Record<string, Measured>>, history: History, plan: ProcessPlan): Metrics {
  return Object.fromEntries(Object.entries(metrics).map(([name, metric]) => [name, metric.measure(history, plan)]));
}

export function measureRestarts(history: History): { restarts: number; restartDelayMs: number; gaveUp: boolean } {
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

function signalled(reason: SignalReason): Measured['measure'] {
  return ({ generations }) => generations.filter((generation) => signalFor(generation, reason)).length;
}

/** Counts only generations that served, were signalled or were over the limit, since a failing start is measured only by chance. */
function peakRssMiB(history: History, plan: ProcessPlan): number | null {
  const over = new Set(overMemoryLimit(history, plan));
  const counts = (generation: GenerationRecord | undefined): boolean =>
    generation !== undefined &&
    (generation.upMs !== undefined || generation.signals.length > 0 || over.has(generation));
  return highest(
    history
      .all('measured')
      .flatMap(({ generation, rssMiB }) => (counts(history.generations[generation - 1]) ? rssMiB : [])),
  );
}

function stopMs({ generations }: History): number | null {
  const stopsMs = generations.flatMap((generation) => {
    const signal = stopSignal(generation);
    return signal && generation.exit ? [generation.exit.atMs - signal.atMs] : [];
  });
  return toTenth(highest(stopsMs));
}
