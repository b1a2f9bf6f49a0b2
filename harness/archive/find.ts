/** Finds stored runs from what the user typed: a run's folder, any folder above some, or an experiment's name. */
import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BadInputError, mapAllOrRefuse } from '../experiment/bad-input.js';
import { suggest } from '../experiment/suggest.js';
import { isRunFolder, oldestFirst, readStoredRun, type StoredRun } from './stored-run.js';

/** Enough for downloaded artifacts inside a folder for each night. */
const DEEPEST = 6;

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
  return runFoldersUnder(join(resultsDir, 'runs'), 1).map(readStoredRun).sort(oldestFirst);
}

export const stands = ({ superseded }: StoredRun): boolean => !superseded;

function runsFor(reference: string, resultsDir: string): StoredRun[] {
  const found = statSync(reference, { throwIfNoEntry: false });
  const folder = [found?.isFile() ? dirname(reference) : reference, join(resultsDir, 'runs', reference)].find(
    isRunFolder,
  );
  if (folder) return [readStoredRun(folder)];

  const below = runFoldersUnder(reference, DEEPEST).map(readStoredRun).filter(stands);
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

function runFoldersUnder(dir: string, depth: number): string[] {
  if (depth === 0 || !statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(dir, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== 'node_modules' && entry.name !== '.git')
    .map(({ name }) => join(dir, name))
    .flatMap((inner) => (isRunFolder(inner) ? [inner] : runFoldersUnder(inner, depth - 1)));
}
