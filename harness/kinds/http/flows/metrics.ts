import type { Metric } from '../../../judge/metric.js';

/** A run has these only if its load has a flow. */
export const FLOW_METRICS = {
  flows: { label: { en: 'Flows', tr: 'Akış' }, better: 'neither' },
  flowsCompleted: { label: { en: 'Flows completed', tr: 'Tamamlanan akış' }, better: 'higher' },
  flowsBroken: { label: { en: 'Flows broken', tr: 'Yarıda kalan akış' }, better: 'lower' },
} satisfies Record<string, Metric>;
