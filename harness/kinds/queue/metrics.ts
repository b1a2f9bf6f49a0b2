import type { Metric, Metrics } from '../../judge/metric.js';
import { RESTART_METRICS } from '../shared/process/metrics.js';

export const QUEUE_METRICS = {
  messages: { label: { en: 'Messages', tr: 'İletiler' }, better: 'neither' },
  delivered: { label: { en: 'Delivered', tr: 'Teslim edilen' }, better: 'higher' },
  deadLettered: { label: { en: 'Dead-lettered', tr: 'Ölü mektup' }, better: 'lower' },
  expired: { label: { en: 'Expired', tr: 'Süresi dolan' }, better: 'lower' },
  missing: { label: { en: 'Never applied', tr: 'Hiç işlenmeyen' }, better: 'lower' },
  enqueueMs: {
    label: { en: 'Enqueue trip (ms)', tr: 'Kuyruğa yazma turu (ms)' },
    better: 'lower',
    digits: 1,
    varies: 'always',
  },
  returnMs: { label: { en: 'Return trip (ms)', tr: 'Dönüş turu (ms)' }, better: 'lower', digits: 1, varies: 'always' },
  visibleMs: {
    label: { en: 'Until visible (ms)', tr: 'Görünür olana dek (ms)' },
    better: 'lower',
    digits: 1,
    varies: 'always',
  },
  transitMs: { label: { en: 'In transit (ms)', tr: 'Yolda geçen (ms)' }, better: 'lower', digits: 1, varies: 'always' },
  queuedMs: {
    label: { en: 'Until delivered (ms)', tr: 'Teslime dek (ms)' },
    better: 'lower',
    digits: 1,
    varies: 'always',
  },
  peakBacklog: { label: { en: 'Peak backlog', tr: 'En yüksek birikme' }, better: 'lower' },
  consumerCalls: { label: { en: 'Consumer calls', tr: 'Tüketici çağrısı' }, better: 'lower' },
  consumerStartMs: {
    label: { en: 'Consumer starts (ms)', tr: 'Tüketici başlangıcı (ms)' },
    better: 'lower',
    varies: 'always',
  },
  consumerMs: { label: { en: 'Consumer time (ms)', tr: 'Tüketici süresi (ms)' }, better: 'lower', varies: 'always' },
  retryCalls: { label: { en: 'Calls for retries', tr: 'Yeniden deneme çağrısı' }, better: 'lower' },
  redelivered: { label: { en: 'Redelivered', tr: 'Yeniden teslim' }, better: 'lower' },
  duplicates: { label: { en: 'Applied again', tr: 'Yeniden işlenen' }, better: 'lower' },
  keys: { label: { en: 'Keys', tr: 'Anahtarlar' }, better: 'neither' },
  staleKeys: { label: { en: 'Stale keys', tr: 'Eski değerde kalan' }, better: 'lower' },
  putBackWrites: { label: { en: 'Put-back writes', tr: 'Geri koyma yazımı' }, better: 'lower' },
  copyWrites: { label: { en: 'Copy writes', tr: 'Kopya yazımı' }, better: 'lower' },
  restored: { label: { en: 'Restored', tr: 'Geri yüklenen' }, better: 'neither' },
  bufferedKeys: { label: { en: 'Buffered keys', tr: 'Tamponlanan anahtar' }, better: 'lower' },
  stateWrites: { label: { en: 'State writes', tr: 'Durum yazımı' }, better: 'lower' },
  bufferWaitMs: { label: { en: 'Buffer wait (ms)', tr: 'Tampon beklemesi (ms)' }, better: 'lower', varies: 'always' },
  sequenceChecks: { label: { en: 'Sequence checks', tr: 'Sıra denetimi' }, better: 'lower' },
  ...RESTART_METRICS,
} satisfies Record<string, Metric>;

export type QueueMetrics = Metrics<keyof typeof QUEUE_METRICS>;

export const QUEUE_OUTCOMES = { delivered: 'answered', deadLettered: 'rejected', expired: 'dropped' } as const;
