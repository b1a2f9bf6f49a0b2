/** What a lesson's readers would stumble on. Only its author can mend these, since they lie outside the markers. */

import type { Problem } from '../../core/primitives/bad-input.js';
import type { MarkerContent } from './content.js';
import { DAGGER } from './dagger.js';
import type { LessonMarkers, Marker } from './markers.js';

export type Filled = ReadonlyMap<Marker, MarkerContent>;

export function noticesOf(text: string, { markers, claims }: LessonMarkers, filled: Filled): Problem[] {
  const raw = (noun: string): string =>
    `this line begins with a ${noun}, so Markdown shows it as raw HTML, apart from its paragraph.`;
  const notices = [
    ...markers
      .filter((marker) => marker.beginsBlock && filled.get(marker)?.form === 'inline')
      .map(({ place }) => ({ place, message: `${raw('marker')} Put a word before the marker.` })),
    ...claims
      .filter(({ breaksProse }) => breaksProse)
      .map(({ place }) => ({ place, message: `${raw('claim')} Move the claim to the end of its sentence.` })),
    ...unexplainedDagger(text, markers, filled),
  ];
  return notices.sort((a, b) => (a.place?.line ?? 0) - (b.place?.line ?? 0));
}

/** The note under a table explains the dagger, and so may any that the author has typed. */
function unexplainedDagger(text: string, markers: readonly Marker[], filled: Filled): Problem[] {
  const prose = [0, ...markers.map(({ end }) => end)].map((from, index) => text.slice(from, markers[index]?.from));
  const tables = [...filled.values()].flatMap((content) => (content.form === 'table' ? content.lines : []));
  if ([...prose, ...tables].some((part) => part.includes(DAGGER))) return [];
  for (const [{ place }, content] of filled)
    if (content.form === 'inline' && content.footnote)
      return [{ place, message: `this figure gets a ${DAGGER}, which nothing explains. Add "${content.footnote}"` }];
  return [];
}
