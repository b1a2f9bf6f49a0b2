import type { Metric } from '../../judge/metric.js';
import { INVARIANT_METRICS } from '../shared/process/invariants.js';
import { PROCESS_METRICS } from '../shared/process/metrics.js';

const { memoryKills, graceKills, peakRssMiB } = PROCESS_METRICS;
export const COMMAND_METRICS = { memoryKills, graceKills, peakRssMiB };

export const BATCH_METRICS = {
  rounds: { label: { en: 'Rounds', tr: 'Turlar' }, better: 'neither', varies: 'always' },
  held: { label: { en: 'Held', tr: 'Aynı kalan' }, better: 'neither', varies: 'always' },
  differed: { label: { en: 'Differed', tr: 'Farklı çıkan' }, better: 'lower' },
  failed: { label: { en: 'Failed', tr: 'Başarısız' }, better: 'lower' },
  cleanRunMs: { label: { en: 'Clean run (ms)', tr: 'Temiz çalışma (ms)' }, better: 'lower', varies: 'always' },
  ...INVARIANT_METRICS,
  ...COMMAND_METRICS,
} satisfies Record<string, Metric>;

export const BATCH_OUTCOMES = { held: 'answered', differed: 'rejected', failed: 'dropped' } as const;
