import type { EventOf, Moment } from '../../../../core/history/events.js';
import type { GenerationRecord, History } from '../../../../core/history/history.js';
import { between } from '../../../../core/primitives/by-time.js';

/** The surveys of this kind, up to `atMs`, that saw this generation. Surveys of other replicas are skipped. */
export function surveysOf(
  generation: GenerationRecord,
  history: History,
  moment: Moment,
  atMs: number,
): EventOf<'surveyed'>[] {
  return between(history.all('surveyed'), generation.stopping?.atMs ?? generation.spawnedMs, atMs).filter(
    (survey) => survey.moment === moment && survey.processes.some((each) => each.generation === generation.number),
  );
}

export const surveyOf = (...query: Parameters<typeof surveysOf>): EventOf<'surveyed'> | undefined =>
  surveysOf(...query).at(-1);
