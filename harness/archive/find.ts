/** Finds stored runs from what the user typed: a run's folder, any folder above some, or an experiment's name. */
import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BadInputError, mapAllOrRefuse } from '../experiment/bad-input.js';
import { suggest } from '../experiment/suggest.js';
import { isRunFolder, oldestFirst, readStoredRun, type StoredRun } from './stored-run.js';

/** Enough for downloaded artifacts inside a folder for each night. */
const DEEPEST = 6;

/** A run's folder is renamed to start with this before it is deleted, so that nobody sees it half gone. */
export const PRUNED = '.pruned-';

/** In the order given. An attempt that a later one superseded is left out, unless its own folder is named. */
export function findRuns(references: readonly string[], resultsDir: string): StoredRun[] {
  return mapAllOrRefuse(references, (reference) => runsFor(reference, resultsDir)).flat();
}

export function findRun(reference: string, resultsDir: string): StoredRun {
  const [run, ...others] = runsFor(reference, resultsDir);
  if (run && others.length === 0) return run;
  throw new BadInputError(
    `"${reference}" holds ${others.length + 1} runs. Name the folder of one, or an experiment for its newest.`,
  );
}

/** Every run that the results folder holds, oldest first, superseded attempts too. */
export function ownRuns(resultsDir: string): StoredRun[] {
  return readAll(runFoldersUnder(join(resultsDir, 'runs'), 1)).sort(oldestFirst);
}

export const stands = ({ superseded }: StoredRun): boolean => !superseded;

function runsFor(reference: string, resultsDir: string): StoredRun[] {
  const found = statSync(reference, { throwIfNoEntry: false });
  const folder = [found?.isFile() ? dirname(reference) : reference, join(resultsDir, 'runs', reference)].find(
    isRunFolder,
  );
  if (folder) return [readStoredRun(folder)];

  const below = readAll(runFoldersUnder(reference, DEEPEST)).filter(stands);
  if (below.length > 0) return below;

  const own = ownRuns(resultsDir).filter(stands);
  const newest = own.findLast(({ name }) => name === reference);
  if (newest) return [newest];
  if (found)
    throw new BadInputError(
      `"${reference}" holds no stored run. Name a folder under ${join(resultsDir, 'runs')}, or one above it.`,
    );
  const fix = suggest(
    reference,
    [...new Set(own.map(({ name }) => name))],
    'Run it first, or check the path and --results.',
  );
  throw new BadInputError(`There is no stored run "${reference}". ${fix}`);
}

/** Another command may be pruning them meanwhile. */
function readAll(dirs: readonly string[]): StoredRun[] {
  return dirs.flatMap((dir) => {
    try {
      return readStoredRun(dir);
    } catch (error) {
      if (existsSync(dir)) throw error;
      return [];
    }
  });
}

function runFoldersUnder(dir: string, depth: number): string[] {
  if (depth === 0 || !statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(dir, { withFileTypes: true })
    .filter(
      (entry) =>
        entry.isDirectory() && !['node_modules', '.git'].includes(entry.name) && !entry.name.startsWith(PRUNED),
    )
    .map(({ name }) => join(dir, name))
    .flatMap((inner) => (isRunFolder(inner) ? [inner] : runFoldersUnder(inner, depth - 1)));
}
