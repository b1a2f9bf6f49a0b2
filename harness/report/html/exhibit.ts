import type { Reopened } from '../../archive/reopen.js';
import { allSettings } from '../../judge/baseline/chosen-settings.js';
import type { RunResult } from '../../judge/result.js';
import { type Picture, pictureOf } from '../picture/picture.js';

/** What the page's script knows of a run. */
export interface RunData {
  readonly title: string;
  readonly picture: Picture;
  readonly settings: Readonly<Record<string, string>>;
}

/** A run as the page shows it. It is of bounded size, so the ledger can go before the next run is read. */
export interface Exhibit {
  readonly result: RunResult;
  readonly description?: string;
  readonly data?: Omit<RunData, 'title'>;
}

export function exhibitOf({ result, played }: Reopened, withTimeline: boolean): Exhibit {
  const data =
    played && withTimeline
      ? { picture: pictureOf(played.ledger, played.experiment), settings: allSettings(played.experiment) }
      : undefined;
  return { result, description: played?.experiment.settings.description, data };
}

export interface Card extends Exhibit {
  /** Its anchor in the page. */
  readonly id: string;
}
