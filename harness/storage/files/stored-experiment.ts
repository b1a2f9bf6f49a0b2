/** The experiment.yaml of a run's folder. Run again, it has the very same settings, or is refused. */

import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { section } from '../../core/config/objects.js';
import type { Override } from '../../core/config/overrides.js';
import { parseOrThrow, problemAt } from '../../core/config/problems.js';
import { nonEmptyText } from '../../core/config/scalars.js';
import { hasMask, isFreeText } from '../../core/config/secrets/settings.js';
import type { YamlSource } from '../../core/config/yaml-source.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { isMapping, leavesOf, valueAt, writeKeyPath } from '../../core/primitives/key-path.js';
import { programsOf } from '../../core/world/spec.js';
import { imageOf } from '../../engine/launchers/image.js';
import { type Experiment, worldSpecOf } from '../../kinds/experiment/experiment.js';
import { experimentFrom } from '../../kinds/experiment/parse.js';
import { shown } from '../../kinds/experiment/shown.js';
import { readWithIncludes } from './includes.js';

export const STORED_EXPERIMENT = 'experiment.yaml';
export const STORED_HISTORY = 'history.ndjson';

const storedKey = section({ dir: nonEmptyText.optional() });

/** The key `stored` says that the settings are complete, and which folder their paths start from. */
export function storedText(experiment: Experiment): string {
  const stored = usesFolder(experiment) ? { dir: experiment.dir } : {};
  return stringify({ ...shown(experiment).settings, stored });
}

function usesFolder(experiment: Experiment): boolean {
  const spec = worldSpecOf(experiment);
  if (!spec) return false;
  return (
    spec.commands.length > 0 || spec.worker.cwd !== '.' || programsOf(spec).some(({ program }) => imageOf(program))
  );
}

/** For judging a run again. The masks stay. */
export function readStoredExperiment(runDir: string, name: string): Experiment {
  return experimentFrom(withoutStoredKey(readWithIncludes(join(runDir, STORED_EXPERIMENT))), name, runDir);
}

/** A run of an earlier release has no `stored` key, and is known by its folder. */
export const isStored = ({ value }: YamlSource, file?: string): boolean =>
  valueAt(value, ['stored']) !== undefined ||
  (file !== undefined && basename(file) === STORED_EXPERIMENT && existsSync(join(dirname(file), STORED_HISTORY)));

function withoutStoredKey(source: YamlSource): YamlSource {
  if (!isMapping(source.value)) return source;
  const { stored: _, ...value } = source.value;
  return { ...source, value };
}

/** No profile is applied, since that would bring back the defaults that the run was made without. */
export function storedToRun(
  source: YamlSource,
  overrides: readonly Override[],
  ownDir: string,
  parse: (source: YamlSource, dir: string) => Experiment,
): Experiment {
  const refuse = (path: readonly string[], message: string): never => {
    throw new BadInputError(problemAt(source, path, message));
  };
  const platformKey = ['profile', 'from'].find(
    (key) =>
      overrides.some(({ path }) => writeKeyPath(path) === `supervisor.${key}`) ||
      (key === 'from' && valueAt(source.value, ['supervisor', key])),
  );
  if (platformKey)
    refuse(
      ['supervisor', platformKey],
      "would change nothing, since a stored run states every setting. Give it to the run's original experiment.",
    );
  refuseMasks(source);
  const { dir } = parseOrThrow(source, storedKey, valueAt(source.value, ['stored']) ?? {}, ['stored']);
  const experiment = parse(withoutStoredKey(source), resolve(dir ?? ownDir));
  const cwd = String(valueAt(experiment.settings, ['worker', 'cwd']));
  if (usesFolder(experiment) && !isAbsolute(cwd) && !(dir !== undefined && existsSync(dir)))
    refuse(
      ['stored', 'dir'],
      `${dir === undefined ? 'is missing' : `"${dir}" does not exist`}, so this run's paths and commands have no folder to start from. Name that of its original experiment, with --set stored.dir=FOLDER.`,
    );
  return experiment;
}

/** A mask would be sent to the worker as if it were the secret. */
function refuseMasks(source: YamlSource): void {
  const problems = leavesOf(source.value)
    .filter(([path, value]) => isFreeText(path) && path[0] !== 'description' && hasMask(String(value)))
    .map(([path]) =>
      problemAt(
        source,
        path,
        `was masked when the run was stored. Give the whole value with --set '${writeKeyPath(path)}=VALUE', or run the original experiment.`,
      ),
    );
  if (problems.length > 0) throw new BadInputError(problems);
}
