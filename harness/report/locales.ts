import type { MetricName } from '../experiment/vocabulary.js';
import type { WorldName } from '../history/events.js';
import type { WorkerState } from './timeline.js';

/** The words and number forms of a lesson. */
export interface Locale {
  readonly tag: string;
  readonly metrics: Readonly<Record<MetricName, string>>;
  readonly states: Readonly<Record<WorkerState, string>>;
  readonly worlds: Readonly<Record<WorldName, string>>;
  readonly words: Readonly<
    Record<
      | 'experiment'
      | 'worker'
      | 'request'
      | 'item'
      | 'timeline'
      | 'limit'
      | 'reportedMemory'
      | 'yes'
      | 'no'
      | 'dependsOnStartup',
      string
    >
  >;
}

const en: Locale = {
  tag: 'en',
  metrics: {
    sent: 'Sent',
    answered: 'Answered',
    rejected: 'Rejected',
    dropped: 'Dropped',
    restarts: 'Restarts',
    restartDelayMs: 'Restart delay (ms)',
    gaveUp: 'Gave up',
    memoryKills: 'Memory kills',
    graceKills: 'Grace kills',
    livenessKills: 'Liveness kills',
    peakRssMiB: 'Peak RSS (MiB)',
    peakReportedMiB: 'Peak reported (MiB)',
    evicted: 'Evicted',
    downtimeMs: 'Downtime (ms)',
    stopMs: 'Time to stop (ms)',
    latencyP50Ms: 'Latency p50 (ms)',
    latencyP99Ms: 'Latency p99 (ms)',
    sendLagP99Ms: 'Send lag p99 (ms)',
    items: 'Items',
    completed: 'Completed',
    duplicated: 'Duplicated',
    failed: 'Failed',
    cancelled: 'Cancelled',
    stuck: 'Stuck',
    lost: 'Lost',
    redone: 'Redone',
    recoveryMs: 'Recovery (ms)',
  },
  states: {
    starting: 'starting',
    ready: 'ready',
    draining: 'draining',
    frozen: 'frozen',
    orphaned: 'only descendants left',
    waiting: 'waiting to restart',
  },
  worlds: { real: 'Measured in real runs.', simulated: 'From the simulated world.' },
  words: {
    experiment: 'Experiment',
    worker: 'Worker',
    request: 'Requests',
    item: 'Items',
    timeline: 'timeline',
    limit: 'limit',
    reportedMemory: 'Reported memory',
    yes: 'yes',
    no: 'no',
    dependsOnStartup: 'Depends on how long a process takes to start.',
  },
};

const tr: Locale = {
  tag: 'tr',
  metrics: {
    sent: 'Gönderilen',
    answered: 'Yanıtlanan',
    rejected: 'Reddedilen',
    dropped: 'Düşen',
    restarts: 'Yeniden başlatma',
    restartDelayMs: 'Yeniden başlatma gecikmesi (ms)',
    gaveUp: 'Vazgeçildi',
    memoryKills: 'Bellek nedeniyle sonlandırma',
    graceKills: 'Süre aşımında sonlandırma',
    livenessKills: 'Canlılık nedeniyle sonlandırma',
    peakRssMiB: 'En yüksek RSS (MiB)',
    peakReportedMiB: 'Bildirilen en yüksek bellek (MiB)',
    evicted: 'Tahliye edilen',
    downtimeMs: 'Kesinti (ms)',
    stopMs: 'Durma süresi (ms)',
    latencyP50Ms: 'Gecikme p50 (ms)',
    latencyP99Ms: 'Gecikme p99 (ms)',
    sendLagP99Ms: 'Gönderim gecikmesi p99 (ms)',
    items: 'Öğeler',
    completed: 'Tamamlanan',
    duplicated: 'Yinelenen',
    failed: 'Başarısız',
    cancelled: 'İptal edilen',
    stuck: 'Takılan',
    lost: 'Kaybolan',
    redone: 'Yeniden başlanan',
    recoveryMs: 'Toparlanma (ms)',
  },
  states: {
    starting: 'başlıyor',
    ready: 'hazır',
    draining: 'kapanıyor',
    frozen: 'donmuş',
    orphaned: 'yalnız alt süreçler',
    waiting: 'yeniden başlatmayı bekliyor',
  },
  worlds: { real: 'Gerçek koşumlarda ölçüldü.', simulated: 'Benzetimden alındı.' },
  words: {
    experiment: 'Deney',
    worker: 'İşçi',
    request: 'İstekler',
    item: 'Öğeler',
    timeline: 'zaman çizelgesi',
    limit: 'sınır',
    reportedMemory: 'Bildirilen bellek',
    yes: 'evet',
    no: 'hayır',
    dependsOnStartup: 'Sürecin başlama süresine bağlıdır.',
  },
};

export const LOCALES = { en, tr } as const;

export function writeNumber(value: number, { tag }: Locale): string {
  return value.toLocaleString(tag, { maximumFractionDigits: 3 });
}
