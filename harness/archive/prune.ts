import { renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { group } from 'd3-array';
import { RUN_DIR_NAME, RUN_FILES } from '../history/run-folder.js';
import { PRUNED, stands } from './find.js';
import { type StoredRun, seriesOf } from './stored-run.js';

/** A run that is under way writes to its history far more often than this. */
const QUIET_MS = 60_000;

/** All but the newest few runs of each experiment in each world. A folder that someone has renamed is theirs to keep. */
export function oldRuns(all: readonly StoredRun[], keep: number): StoredRun[] {
  const ours = all.filter((run) => RUN_DIR_NAME.test(basename(run.dir)) && !mayBeUnderWay(run));
  return [...group(ours, seriesOf).values()].flatMap((series) => {
    // Earlier attempts lie just before the run that superseded them, and stay as long as it does.
    const newestOld = series.filter(stands).at(-keep - 1);
    return newestOld ? series.slice(0, series.indexOf(newestOld) + 1) : [];
  });
}

function mayBeUnderWay({ dir, ending }: StoredRun): boolean {
  const writtenMs = statSync(join(dir, RUN_FILES.history), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return (ending === 'cut-off' || ending === 'not-run') && Date.now() - writtenMs < QUIET_MS;
}

/** False if another command was quicker. */
export function removeRun(dir: string): boolean {
  const hidden = join(dirname(dir), PRUNED + basename(dir));
  try {
    renameSync(dir, hidden);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return false;
    throw error;
  }
  rmSync(hidden, { recursive: true });
  return true;
}
