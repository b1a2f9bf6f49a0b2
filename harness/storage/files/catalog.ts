/** Finds experiment files from what the user typed: a name, a file or a folder. */
import { readdirSync } from 'node:fs';
import { join, parse, resolve, sep } from 'node:path';
import { BadInputError, mapCollectingErrors } from '../../core/primitives/bad-input.js';
import { suggest } from '../../core/primitives/suggest.js';
import { isFolder } from '../../worlds/os/files.js';
import { packageFile } from '../../worlds/os/package-files.js';
import { displayPath, fileError } from './text-file.js';

export const LOCAL_DIR = 'experiments';
export const SHIPPED_DIR = packageFile('experiments');

const YAML_FILE = /\.ya?ml$/i;

/** A name that is safe in the name of a file. */
export const EXPERIMENT_NAME = /^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u;

export const nameOf = (file: string): string => parse(file).name;

export function isShipped(dir: string): boolean {
  return `${dir}${sep}`.startsWith(`${SHIPPED_DIR}${sep}`);
}

let standInListener: ((name: string) => void) | undefined;

/** The listener is told each time a name leads to a shipped experiment that is not under ./experiments. */
export function onShippedStandIn(listener: (name: string) => void): void {
  standInListener = listener;
}

/** With no references, everything under ./experiments. A name is looked for there, in `otherDirs`, then in the package. */
export function findExperimentFiles(references: readonly string[], otherDirs: readonly string[] = []): string[] {
  const found =
    references.length === 0
      ? yamlFilesUnder(LOCAL_DIR)
      : mapCollectingErrors(references, (reference) => filesFor(reference, otherDirs)).flat();
  return withDistinctNames([...new Set(found)]);
}

export function findExperimentFile(reference: string, otherDirs: readonly string[] = []): string {
  const [file, ...others] = findExperimentFiles([reference], otherDirs);
  if (file === undefined || others.length > 0) {
    throw new BadInputError(`"${reference}" is a folder. Name one experiment.`);
  }
  return file;
}

/** Skips names that start with `_`: those files are only for including. */
export function yamlFilesUnder(dir: string): string[] {
  if (!isFolder(dir)) return [];
  return readdirSync(dir, { withFileTypes: true })
    .filter(({ name }) => !/^[._]/.test(name) && name !== 'node_modules')
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = resolve(join(dir, entry.name));
      return entry.isDirectory() ? yamlFilesUnder(path) : YAML_FILE.test(path) ? [path] : [];
    });
}

function filesFor(reference: string, otherDirs: readonly string[]): string[] {
  if (YAML_FILE.test(reference) && !isFolder(reference)) return [resolve(reference)];
  const dirs = [LOCAL_DIR, ...otherDirs, SHIPPED_DIR];
  for (const dir of dirs) {
    const named = yamlFilesUnder(dir).filter((file) => nameOf(file) === reference);
    if (named.length === 0) continue;
    if (dir === SHIPPED_DIR) standInListener?.(reference);
    return named;
  }

  if (isFolder(reference)) {
    const files = yamlFilesUnder(reference);
    if (files.length === 0) throw new BadInputError(`The folder "${reference}" holds no .yaml file. Check the path.`);
    return files;
  }
  if (reference.includes(sep))
    throw new BadInputError(`"${reference}" is not a .yaml file or a folder. Check the path.`);
  const names = [...new Set(dirs.flatMap(yamlFilesUnder).map(nameOf))];
  const fix = suggest(reference, names, '`exitdrill list` shows the names.');
  throw new BadInputError(`There is no experiment named "${reference}". ${fix}`);
}

function withDistinctNames(files: string[]): string[] {
  const byName = new Map<string, string>();
  for (const file of files) {
    const first = byName.get(nameOf(file));
    byName.set(nameOf(file), file);
    if (first !== undefined)
      throw fileError(file, `has the same name as ${displayPath(first)}. Rename one: baselines are kept by name.`);
  }
  return files;
}
