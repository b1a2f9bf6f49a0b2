import { dirname, parse, resolve } from 'node:path';
import { readObject } from '../../core/config/object-source.js';
import { applyOverrides, type Override } from '../../core/config/overrides.js';
import { problemAt } from '../../core/config/problems.js';
import { secretsOfEnvironment } from '../../core/config/secrets/references.js';
import type { YamlSource } from '../../core/config/yaml-source.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { experimentFrom } from '../../kinds/experiment/parse.js';
import { applyPlatform } from './apply-platform.js';
import { readWithIncludes, withIncludes } from './includes.js';
import { isStored, storedToRun } from './stored-experiment.js';
import { displayPath } from './text-file.js';

export function readExperimentFile(file: string, overrides: readonly Override[] = []): Experiment {
  const source = readWithIncludes(file);
  if (source.value === null)
    throw new BadInputError(problemAt(source, [], 'is empty. `exitdrill init` writes an example.'));
  return {
    ...layeredExperiment(source, parse(file).name, dirname(resolve(file)), overrides, file),
    file: displayPath(file),
  };
}

/** Reads an object as if it were the file `name`.yaml in `dir`. */
export function readExperimentObject(
  object: object,
  name: string,
  dir: string,
  overrides: readonly Override[] = [],
): Experiment {
  return layeredExperiment(withIncludes(readObject(object, name), dir), name, dir, overrides);
}

function layeredExperiment(
  written: YamlSource,
  name: string,
  dir: string,
  overrides: readonly Override[],
  file?: string,
): Experiment {
  const source = applyOverrides(written, overrides);
  const known = secretsOfEnvironment(process.env, source.value);
  if (isStored(source, file))
    return storedToRun(source, overrides, dir, (complete, storedDir) =>
      experimentFrom(complete, name, storedDir, known),
    );
  const { source: layered, imported, secrets } = applyPlatform(source, dir, known);
  // An override with no value removes a key, even one that the platform gave.
  const removals = overrides.filter(
    ({ path, value }) =>
      value === null && path[0] === 'supervisor' && path.length > 2 && path.every((step) => typeof step === 'string'),
  );
  return { ...experimentFrom(applyOverrides(layered, removals), name, dir, secrets), imported };
}
