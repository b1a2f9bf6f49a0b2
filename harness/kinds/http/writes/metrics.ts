import type { Metric } from '../../../judge/metric.js';

/** A run has these only if it is audited. */
export const WRITE_METRICS = {
  writes: { label: { en: 'Writes', tr: 'Yazma' }, better: 'neither' },
  writesKept: { label: { en: 'Writes kept', tr: 'Saklanan yazma' }, better: 'higher' },
  writesLost: {
    label: { en: 'Writes lost', tr: 'Kaybolan yazma' },
    better: 'lower',
    zeroUnless: 'confirmed-write-lost',
  },
  writesRepeated: { label: { en: 'Writes repeated', tr: 'Yinelenen yazma' }, better: 'lower' },
  writesUnconfirmed: { label: { en: 'Writes unconfirmed', tr: 'Onaylanmamış yazma' }, better: 'lower' },
  writesFailed: { label: { en: 'Writes failed', tr: 'Başarısız yazma' }, better: 'lower' },
  writesUnknown: { label: { en: 'Writes not looked for', tr: 'Aranmayan yazma' }, better: 'lower' },
} satisfies Record<string, Metric>;
