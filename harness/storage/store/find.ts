/** Finds stored runs from what the user typed: a run's folder, any folder above some, or an experiment's name. */

import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { BadInputError, mapCollectingErrors } from '../../core/primitives/bad-input.js';
import { suggest } from '../../core/primitives/suggest.js';
import { isFolder } from '../../worlds/os/files.js';
import { unreplacedRuns } from './latest.js';
import { migrateProjectFolders } from './migrate/project-folder.js';
import { PRUNED } from './run-folder.js';
import {
  askedWorld,
  isFinalAttempt,
  isRunFolder,
  oldestFirst,
  PLAIN,
  readStoredRun,
  type StoredRun,
  suiteIdOf,
  unreadableRun,
  variantOf,
} from './stored-run.js';

/** Enough for downloaded artifacts inside a folder for each night. */
const DEEPEST = 6;

export interface Selection {
  /** In the order given. A superseded attempt is left out, unless its own folder is named. */
  readonly runs: readonly StoredRun[];
  /** How the runs were selected. With mixed references, `folder` wins over `name`, and `name` over `run`. */
  readonly by: 'last-command' | 'folder' | 'name' | 'run';
  /** The experiments' names, when `by` is `name`. */
  readonly names?: readonly string[];
}

export function findRuns(references: readonly string[], resultsDir: string, pipeline?: string): Selection {
  const found = mapCollectingErrors(references, (reference) => runsFor(reference, resultsDir, pipeline));
  const runs = found.flatMap((each) => each.runs);
  const by = (['folder', 'name'] as const).find((way) => found.some((each) => each.by === way)) ?? 'run';
  if (by === 'run' && isWholeFolder(runs)) return { runs: runs.filter(isFinalAttempt), by: 'folder' };
  const unreadable = by === 'run' ? runs.find((run) => run.unreadable) : undefined;
  if (unreadable) throw new BadInputError(unreadable.reason ?? unreadable.dir);
  return { runs, by, names: by === 'name' ? [...new Set(runs.map(({ name }) => name))] : undefined };
}

/** Whether the runs are all those in their folders, as when the shell expands `results/runs/*`. */
function isWholeFolder(runs: readonly StoredRun[]): boolean {
  const named = new Set(runs.map(({ dir }) => resolve(dir)));
  const parents = new Set([...named].map((dir) => dirname(dir)));
  return named.size > 1 && [...parents].every((parent) => runFoldersUnder(parent, 1).every((dir) => named.has(dir)));
}

export function findRun(reference: string, resultsDir: string): StoredRun {
  const { runs, by } = runsFor(reference, resultsDir);
  const [run, ...others] = by === 'name' ? runs.slice(-1) : runs;
  if (!run)
    throw new BadInputError(`"${reference}" holds no stored run. Name a folder under ${join(resultsDir, 'runs')}.`);
  if (run.unreadable && others.length === 0) throw new BadInputError(run.reason ?? run.dir);
  if (others.length === 0) return run;
  throw new BadInputError(
    `"${reference}" holds ${others.length + 1} runs. Name the folder of one, or an experiment for its newest.`,
  );
}

/** Every run that the results folder holds, oldest first, superseded attempts too. */
export function runsInResultsDir(resultsDir: string): StoredRun[] {
  return readAll(runFoldersUnder(join(resultsDir, 'runs'), 1)).sort(oldestFirst);
}

function runsFor(reference: string, resultsDir: string, pipeline?: string): Selection {
  const found = existsSync(reference) ? statSync(reference) : undefined;
  const folder = [found?.isFile() ? dirname(reference) : reference, join(resultsDir, 'runs', reference)].find(
    isRunFolder,
  );
  if (folder) return { runs: readAll([folder]), by: 'run' };

  const below = readAll(runFoldersUnder(reference, DEEPEST)).filter(isFinalAttempt);
  if (below.length > 0) return { runs: below, by: 'folder' };

  const own = runsInResultsDir(resultsDir).filter(isFinalAttempt);
  const named = own.filter(({ name }) => name === reference);
  if (named.length > 0) return { runs: newestCommand(named, pipeline), by: 'name' };
  // On a night when no drill stored anything, the folder is empty or absent. That is a verdict, not a typing mistake.
  const isOwnFolder = [resultsDir, join(resultsDir, 'runs')].some((dir) => resolve(dir) === resolve(reference));
  if (isOwnFolder || (pipeline !== undefined && found?.isDirectory())) return { runs: [], by: 'folder' };
  if (found)
    throw new BadInputError(
      `"${reference}" holds no stored run. Name a folder under ${join(resultsDir, 'runs')}, or one above it.`,
    );
  const names = [...new Set(own.map(({ name }) => name))];
  const fix = suggest(reference, names, 'Run it first, or check the path and --results.');
  throw new BadInputError(`There is no stored run "${reference}". ${fix}`);
}

/**
 * The runs of the newest plain `run`, or of the newest other command if there is none, and of the commands beside it
 * that it does not replace. Unreadable later runs are included.
 */
function newestCommand(named: readonly StoredRun[], pipeline?: string): StoredRun[] {
  const readable = named.filter(({ unreadable }) => !unreadable);
  const plain = readable.filter((run) => variantOf(run) === PLAIN);
  const candidates = plain.length > 0 ? plain : readable;
  const newest = candidates.findLast(({ suite }) => pipeline && suite?.pipeline === pipeline) ?? candidates.at(-1);
  const peers = candidates.filter(
    (run) => newest && run.suite?.pipeline === newest.suite?.pipeline && askedWorld(run) === askedWorld(newest),
  );
  const counted = new Set(plain.length > 0 ? unreplacedRuns(peers) : []);
  return named.filter((run) =>
    run.unreadable
      ? !newest || oldestFirst(newest, run) < 0
      : counted.has(run) || (newest && suiteIdOf(run) === suiteIdOf(newest)),
  );
}

/** Skips a folder that a concurrent `prune` has removed. */
function readAll(dirs: readonly string[]): StoredRun[] {
  const runs = dirs.flatMap((dir) => {
    try {
      return readStoredRun(dir);
    } catch (error) {
      if (!existsSync(dir)) return [];
      if (error instanceof BadInputError) return unreadableRun(dir, error.message);
      throw error;
    }
  });
  return migrateProjectFolders(runs);
}

function runFoldersUnder(dir: string, depth: number): string[] {
  if (depth === 0 || !isFolder(dir)) return [];
  return readdirSync(dir, { withFileTypes: true })
    .filter(
      (entry) =>
        entry.isDirectory() && !['node_modules', '.git'].includes(entry.name) && !entry.name.startsWith(PRUNED),
    )
    .map(({ name }) => join(dir, name))
    .flatMap((inner) => (isRunFolder(inner) ? [inner] : runFoldersUnder(inner, depth - 1)));
}
