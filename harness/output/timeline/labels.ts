import { METRICS } from '../../kinds/experiment/names.js';
import type { Locale } from './locales/locale.js';

/** The label of a metric or of a column of sites, if there is one. */
export function labelOf(name: string, { tag, words }: Locale): string | undefined {
  return METRICS[name]?.label[tag] ?? Object.entries(words).find(([key]) => key === name)?.[1];
}
