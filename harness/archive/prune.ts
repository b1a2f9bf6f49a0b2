import { basename } from 'node:path';
import { group } from 'd3-array';
import { RUN_DIR_NAME } from '../history/run-folder.js';
import { stands } from './find.js';
import { type StoredRun, seriesOf } from './stored-run.js';

/** All but the newest few runs of each experiment in each world. A folder that someone has renamed is theirs to keep. */
export function oldRuns(all: readonly StoredRun[], keep: number): StoredRun[] {
  const ours = all.filter(({ dir }) => RUN_DIR_NAME.test(basename(dir)));
  return [...group(ours, seriesOf).values()].flatMap((series) => {
    // Earlier attempts lie just before the run that superseded them, and stay as long as it does.
    const newestOld = series.filter(stands).at(-keep - 1);
    return newestOld ? series.slice(0, series.indexOf(newestOld) + 1) : [];
  });
}
