import type { MetricName } from '../experiment/names.js';
import type { WorldName } from '../history/events.js';
import type { CalendarSpan } from '../kinds/work-items.js';
import type { WorkerState } from './worker-states.js';

/** The words and number forms of a lesson. */
export interface Locale {
  readonly tag: string;
  readonly metrics: Readonly<Record<MetricName, string>>;
  readonly states: Readonly<Record<WorkerState, string>>;
  readonly days: Readonly<Record<CalendarSpan['state'], string>>;
  readonly worlds: Readonly<Record<WorldName | 'model', string>>;
  readonly words: Readonly<
    Record<
      | 'experiment'
      | 'worker'
      | 'request'
      | 'item'
      | 'message'
      | 'run'
      | 'backlog'
      | 'calendar'
      | 'site'
      | 'ratio'
      | 'oneWayMs'
      | 'firesAt'
      | 'rightTriggers'
      | 'jobMs'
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
    retries: 'Retries',
    recovered: 'Recovered',
    leastReady: 'Fewest ready',
    deployMs: 'Deploy (ms)',
    items: 'Items',
    completed: 'Completed',
    duplicated: 'Duplicated',
    failed: 'Failed',
    cancelled: 'Cancelled',
    stuck: 'Stuck',
    lost: 'Lost',
    redone: 'Redone',
    recoveryMs: 'Recovery (ms)',
    messages: 'Messages',
    delivered: 'Delivered',
    deadLettered: 'Dead-lettered',
    expired: 'Expired',
    missing: 'Never applied',
    enqueueMs: 'Enqueue trip (ms)',
    returnMs: 'Return trip (ms)',
    visibleMs: 'Until visible (ms)',
    transitMs: 'In transit (ms)',
    queuedMs: 'Until delivered (ms)',
    peakBacklog: 'Peak backlog',
    consumerCalls: 'Consumer calls',
    consumerStartMs: 'Consumer starts (ms)',
    consumerMs: 'Consumer time (ms)',
    retryCalls: 'Calls for retries',
    redelivered: 'Redelivered',
    duplicates: 'Applied again',
    keys: 'Keys',
    staleKeys: 'Stale keys',
    putBackWrites: 'Put-back writes',
    copyWrites: 'Copy writes',
    restored: 'Restored',
    bufferedKeys: 'Buffered keys',
    stateWrites: 'State writes',
    bufferWaitMs: 'Buffer wait (ms)',
    sequenceChecks: 'Sequence checks',
    runs: 'Runs',
    onTarget: 'On target',
    offTarget: 'Off target',
    skipped: 'Skipped',
    missed: 'Missed',
    doubled: 'Doubled',
    dueWhileDown: 'Due while down',
    caughtUp: 'Caught up',
    localTimes: 'Local times',
    sitesOnTime: 'Sites on time',
    triggersNeeded: 'Triggers needed',
    triggersAllYear: 'Triggers, all year',
    driftSiteDays: 'Site-days of drift',
    offTargetDays: 'Site-days off target',
    daysWithoutTarget: 'Days without the target time',
    daysWithoutRun: 'Days with no run',
    daysWithTwoRuns: 'Days with two runs',
    jobMinMs: 'Job, least (ms)',
    jobMaxMs: 'Job, most (ms)',
    jobMeanMs: 'Job, mean (ms)',
    jobRatio: 'Job, most to least',
  },
  states: {
    starting: 'starting',
    ready: 'ready',
    draining: 'draining',
    frozen: 'frozen',
    orphaned: 'only descendants left',
    waiting: 'waiting to restart',
    outage: 'outage',
  },
  days: {
    onTarget: 'on target',
    offTarget: 'off target',
    drifted: 'moved by a clock change',
    doubled: 'doubled',
    notRun: 'not run',
  },
  worlds: { real: 'Measured in real runs.', simulated: 'From the simulated world.', model: 'From a model.' },
  words: {
    experiment: 'Experiment',
    worker: 'Worker',
    request: 'Requests',
    item: 'Items',
    message: 'Messages',
    run: 'Runs',
    backlog: 'Backlog',
    calendar: 'Local time of each run',
    site: 'Site',
    ratio: 'Ratio',
    oneWayMs: 'One way (ms)',
    firesAt: 'Fires at',
    rightTriggers: 'Right UTC triggers',
    jobMs: 'Job (ms)',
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
    retries: 'Yeniden deneme',
    recovered: 'Kurtarılan',
    leastReady: 'En az hazır',
    deployMs: 'Dağıtım (ms)',
    items: 'Öğeler',
    completed: 'Tamamlanan',
    duplicated: 'Yinelenen',
    failed: 'Başarısız',
    cancelled: 'İptal edilen',
    stuck: 'Takılan',
    lost: 'Kaybolan',
    redone: 'Yeniden başlanan',
    recoveryMs: 'Toparlanma (ms)',
    messages: 'İletiler',
    delivered: 'Teslim edilen',
    deadLettered: 'Ölü mektup',
    expired: 'Süresi dolan',
    missing: 'Hiç işlenmeyen',
    enqueueMs: 'Kuyruğa yazma turu (ms)',
    returnMs: 'Dönüş turu (ms)',
    visibleMs: 'Görünür olana dek (ms)',
    transitMs: 'Yolda geçen (ms)',
    queuedMs: 'Teslime dek (ms)',
    peakBacklog: 'En yüksek birikme',
    consumerCalls: 'Tüketici çağrısı',
    consumerStartMs: 'Tüketici başlangıcı (ms)',
    consumerMs: 'Tüketici süresi (ms)',
    retryCalls: 'Yeniden deneme çağrısı',
    redelivered: 'Yeniden teslim',
    duplicates: 'Yeniden işlenen',
    keys: 'Anahtarlar',
    staleKeys: 'Eski değerde kalan',
    putBackWrites: 'Geri koyma yazımı',
    copyWrites: 'Kopya yazımı',
    restored: 'Geri yüklenen',
    bufferedKeys: 'Tamponlanan anahtar',
    stateWrites: 'Durum yazımı',
    bufferWaitMs: 'Tampon beklemesi (ms)',
    sequenceChecks: 'Sıra denetimi',
    runs: 'Koşumlar',
    onTarget: 'Hedefte',
    offTarget: 'Hedef dışı',
    skipped: 'Atlanan',
    missed: 'Kaçırılan',
    doubled: 'Çift koşan',
    dueWhileDown: 'Kesintiye denk gelen',
    caughtUp: 'Telafi edilen',
    localTimes: 'Yerel saatler',
    sitesOnTime: 'Zamanında olan saha',
    triggersNeeded: 'Gereken tetikleyici',
    triggersAllYear: 'Yıl boyu tetikleyici',
    driftSiteDays: 'Kayan saha-gün',
    offTargetDays: 'Hedef dışı saha-gün',
    daysWithoutTarget: 'Hedef saati olmayan gün',
    daysWithoutRun: 'Koşumsuz gün',
    daysWithTwoRuns: 'İki koşumlu gün',
    jobMinMs: 'İş, en az (ms)',
    jobMaxMs: 'İş, en çok (ms)',
    jobMeanMs: 'İş, ortalama (ms)',
    jobRatio: 'İş, oran',
  },
  states: {
    starting: 'başlıyor',
    ready: 'hazır',
    draining: 'kapanıyor',
    frozen: 'donmuş',
    orphaned: 'yalnız alt süreçler',
    waiting: 'yeniden başlatmayı bekliyor',
    outage: 'kesinti',
  },
  days: {
    onTarget: 'hedefte',
    offTarget: 'hedef dışı',
    drifted: 'saat değişimiyle kayan',
    doubled: 'çift koşan',
    notRun: 'koşmayan',
  },
  worlds: { real: 'Gerçek koşumlarda ölçüldü.', simulated: 'Benzetimden alındı.', model: 'Bir modelden alındı.' },
  words: {
    experiment: 'Deney',
    worker: 'İşçi',
    request: 'İstekler',
    item: 'Öğeler',
    message: 'İletiler',
    run: 'Koşumlar',
    backlog: 'Birikme',
    calendar: 'Her koşumun yerel saati',
    site: 'Saha',
    ratio: 'Oran',
    oneWayMs: 'Tek yön (ms)',
    firesAt: 'Tetiklenme saati',
    rightTriggers: 'Doğru UTC tetikleyicileri',
    jobMs: 'İş (ms)',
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

/** The label of a metric or of a column of sites, if there is one. */
export function labelOf(name: string, { metrics, words }: Locale): string | undefined {
  return Object.entries({ ...words, ...metrics }).find(([key]) => key === name)?.[1];
}
