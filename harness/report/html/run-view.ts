import type { RunResult } from '../../experiment/result.js';
import { allSettings } from '../../judge/baseline/non-default-settings.js';
import type { Rejudged } from '../../store/rejudge.js';
import { type RunData, timelineOf } from '../../timeline/timeline.js';

/** A run as the page shows it. It is of bounded size, so the ledger can go before the next run is read. */
export interface RunView {
  readonly result: RunResult;
  readonly description?: string;
  readonly data?: Omit<RunData, 'title'>;
}

export function runViewOf({ result, played }: Rejudged, withTimeline: boolean): RunView {
  const data =
    played && withTimeline
      ? { timeline: timelineOf(played.history, played.experiment), settings: allSettings(played.experiment) }
      : undefined;
  return { result, description: played?.experiment.settings.description, data };
}

export interface Card extends RunView {
  /** Its anchor in the page. */
  readonly id: string;
}
