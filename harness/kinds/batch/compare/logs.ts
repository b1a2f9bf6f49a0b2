/** Finds the files that tell of the runs themselves, and so rightly differ after an interruption. */

import { addsUp, type Figure, figuresIn } from './figures.js';
import { linesOf, stampOf } from './likeness.js';
import { isNamedAsLog, isNamedAsTotal } from './names.js';
import type { Places } from './places.js';

/** Where a second clean run changes more files than this, or more lines, it does the work again. */
const MOST_ABOUT_RUNS = { files: 3, appendedLines: 3, rewrittenLines: 12 } as const;

/** A log, to which each run appends, or a summary, which each run rewrites. */
export interface Log {
  readonly isAppended: boolean;
  /** None in a file that is named as a log. */
  readonly figures: readonly Figure[];
}

/** The files before any run, and in each clean round after one run and after two. */
export interface CleanPlaces {
  readonly before: Places;
  readonly onces: readonly Places[];
  readonly twices: readonly Places[];
}

/** A file with a running total shows the work, whatever else it tells. */
export const isResult = (log: Log | undefined): boolean => log === undefined || log.figures.some(addsUp);

const linesAt = (place: string, places: Places | undefined): readonly string[] => linesOf(places?.get(place) ?? []);

export function findLogs(
  clean: CleanPlaces,
  results: readonly string[],
  changedBySecondRun: readonly string[],
): Map<string, Log> {
  const others = changedBySecondRun.filter((place) => !isPlainLog(place, clean));
  const logs = new Map([
    ...results
      .filter((place) => isPlainLog(place, clean))
      .map((place): [string, Log] => [place, { isAppended: true, figures: [] }]),
    ...(others.length > MOST_ABOUT_RUNS.files ? [] : smallFilesAboutRuns(others, clean)),
  ]);
  // With nothing else to show for its work, what the command writes to a log is its work.
  const hasOtherResult = results.some(
    (place) => isResult(logs.get(place)) && linesAt(place, clean.onces[0]).length > 0,
  );
  return hasOtherResult ? logs : new Map();
}

/** A log that the command copies, rotates or trims is its data. */
function isPlainLog(place: string, { before, onces: [once] }: CleanPlaces): boolean {
  if (!isNamedAsLog(place)) return false;
  const [lines, stamp] = [linesAt(place, once), stampOf(once?.get(place))];
  const keepsOldLines = linesAt(place, before).every((line, index) => line === lines[index]);
  return keepsOldLines && ![...before.values()].some((files) => stampOf(files) === stamp);
}

function smallFilesAboutRuns(changed: readonly string[], { before, onces, twices }: CleanPlaces): [string, Log][] {
  const { appendedLines, rewrittenLines } = MOST_ABOUT_RUNS;
  const files = changed.map((place) => {
    const [old = 0, once = 0, twice = 0] = [before, onces[0], twices[0]].map((each) => linesAt(place, each).length);
    return {
      place,
      isAppended: once > old && twice > once && Math.max(once - old, twice - once) <= appendedLines,
      isSummary: old === 0 && once > 0 && once <= rewrittenLines && twice === once,
    };
  });
  const secondRunDoesNoWork = files.every(({ isAppended, isSummary }) => isAppended || isSummary);
  return files.flatMap(({ place, isAppended }): [string, Log][] => {
    // A total of only what the last run did behaves just as a count of that run's work does. Its name is all that tells.
    if (!(isAppended || secondRunDoesNoWork) || isNamedAsTotal(place)) return [];
    const versions = (rounds: readonly Places[]) => rounds.map((places) => places.get(place));
    return [[place, { isAppended, figures: figuresIn(versions(onces), versions(twices)) }]];
  });
}
