import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { group } from 'd3-array';
import { PRUNED, RUN_DIR_NAME, RUN_FILES } from './run-folder.js';
import { isFinalAttempt, type StoredRun, seriesOf, suiteIdOf } from './stored-run.js';

/** A run in progress writes to its history far more often than this. */
const QUIET_MS = 60_000;

/** A subfolder of a command's last run: one empty file per pruned passing repeat, so none counts as missing. */
const RECEIPTS = 'pruned';

export interface OldRun {
  readonly dir: string;
  /** The folder that keeps the receipt, if the run is of the newest command. */
  readonly receiptDir?: string;
}

/** All but the newest `keep` runs of each series. A folder that the user has renamed is never pruned. */
export function oldRuns(all: readonly StoredRun[], keep: number): OldRun[] {
  const ours = all.filter((run) => RUN_DIR_NAME.test(basename(run.dir)) && !mayBeUnderWay(run));
  return [...group(ours, seriesOf).values()].flatMap((series) => {
    const finalRuns = series.filter((run) => isFinalAttempt(run) && !run.unreadable);
    const [newestOld, newest] = [finalRuns.at(-keep - 1), finalRuns.at(-1)];
    if (!newestOld || !newest) return [];
    // Superseded attempts sort just before their final attempt, and are kept as long as that is.
    return series.slice(0, series.indexOf(newestOld) + 1).flatMap((run): OldRun[] => {
      if (!isFinalAttempt(run)) return [{ dir: run.dir }];
      // Pruning must not change the verdict of the newest command or pipeline.
      const inNewestPipeline = run.suite?.pipeline !== undefined && run.suite.pipeline === newest.suite?.pipeline;
      if (suiteIdOf(run) !== suiteIdOf(newest)) return inNewestPipeline ? [] : [{ dir: run.dir }];
      return run.verdict === 'pass' ? [{ dir: run.dir, receiptDir: newest.dir }] : [];
    });
  });
}

function mayBeUnderWay({ dir, ending }: StoredRun): boolean {
  const writtenMs = statSync(join(dir, RUN_FILES.history), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return (ending === 'cut-off' || ending === 'not-run') && Date.now() - writtenMs < QUIET_MS;
}

/** Returns false if a concurrent `prune` removed the run first. */
export function removeRun({ dir, receiptDir }: OldRun): boolean {
  const hidden = join(dirname(dir), PRUNED + basename(dir));
  try {
    if (receiptDir && existsSync(receiptDir)) {
      mkdirSync(join(receiptDir, RECEIPTS), { recursive: true });
      writeFileSync(join(receiptDir, RECEIPTS, basename(dir)), '');
    }
    renameSync(dir, hidden);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return false;
    throw error;
  }
  rmSync(hidden, { recursive: true, force: true });
  return true;
}

/** Deletes what a `prune` that was killed had only renamed. */
export function removeLeftovers(resultsDir: string): void {
  const runsDir = join(resultsDir, 'runs');
  for (const name of namesIn(runsDir))
    if (name.startsWith(PRUNED)) rmSync(join(runsDir, name), { recursive: true, force: true });
}

/** The folder names of the repeats that were pruned from this run's command. */
export function prunedFrom({ dir }: StoredRun): string[] {
  return namesIn(join(dir, RECEIPTS));
}

const namesIn = (dir: string): string[] => (existsSync(dir) ? readdirSync(dir) : []);
