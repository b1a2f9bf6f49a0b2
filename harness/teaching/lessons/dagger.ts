/** The † beside a figure that another machine would not give, and the note that explains it. */

import type { Locale } from '../../output/timeline/locales/locale.js';
import type { Dependence, Figure } from './figures.js';

export const DAGGER = '†';

export const dependenceOf = (figure: Figure | undefined): Dependence | undefined =>
  figure?.kind === 'number' ? figure.dependsOn : undefined;

/** What is true of them all. Start-up time is one sort of timing. */
export const commonDependence = (all: readonly (Dependence | undefined)[]): Dependence | undefined =>
  all.includes('timing') ? 'timing' : all.find(Boolean);

export const daggerOf = (figures: readonly (Figure | undefined)[]): string =>
  figures.some(dependenceOf) ? DAGGER : '';

/** Undefined if no figure has a dagger. */
export function footnoteOf(figures: readonly Figure[], { words }: Locale): string | undefined {
  const dependence = commonDependence(figures.map(dependenceOf));
  return dependence && `${DAGGER} ${dependence === 'startup' ? words.dependsOnStartup : words.dependsOnTiming}`;
}
