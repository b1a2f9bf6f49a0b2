import type { Metric } from '../../judge/metric.js';
import { INVARIANT_METRICS } from '../shared/process/invariants.js';
import { PROCESS_METRICS, STOP_METRICS } from '../shared/process/metrics.js';

export const JOBS_METRICS = {
  items: { label: { en: 'Items', tr: 'Öğeler' }, better: 'neither' },
  completed: { label: { en: 'Completed', tr: 'Tamamlanan' }, better: 'higher' },
  duplicated: { label: { en: 'Duplicated', tr: 'Yinelenen' }, better: 'lower' },
  failed: { label: { en: 'Failed', tr: 'Başarısız' }, better: 'lower' },
  cancelled: { label: { en: 'Cancelled', tr: 'İptal edilen' }, better: 'neither' },
  stuck: { label: { en: 'Stuck', tr: 'Takılan' }, better: 'lower' },
  lost: { label: { en: 'Lost', tr: 'Kaybolan' }, better: 'lower' },
  redone: { label: { en: 'Redone', tr: 'Yeniden başlanan' }, better: 'lower' },
  recoveryMs: { label: { en: 'Recovery (ms)', tr: 'Toparlanma (ms)' }, better: 'lower', varies: 'always' },
  ...INVARIANT_METRICS,
  ...PROCESS_METRICS,
  ...STOP_METRICS,
} satisfies Record<string, Metric>;

export const JOBS_OUTCOMES = {
  completed: 'answered',
  duplicated: 'rejected',
  failed: 'rejected',
  cancelled: 'rejected',
  stuck: 'dropped',
  lost: 'dropped',
} as const;
