import { dirname, parse, resolve } from 'node:path';
import { LIMITS } from '../config/limits.js';
import { applyOverrides, type Override } from '../config/overrides.js';
import { parseOrThrow, problemAt } from '../config/problems.js';
import type { YamlSource } from '../config/yaml-source.js';
import { applyPlatform } from '../files/apply-platform.js';
import { readWithIncludes } from '../files/includes.js';
import { displayPath } from '../files/text-file.js';
import { kind } from '../kinds/shared/common-keys.js';
import { BadInputError } from '../primitives/bad-input.js';
import { valueAt } from '../primitives/key-path.js';
import type { Experiment } from './experiment.js';
import { type PlanOf, READERS } from './json-schema.js';
import type { KindName } from './names.js';

export function readExperimentFile(file: string, overrides: readonly Override[] = []): Experiment {
  const source = readWithIncludes(file);
  if (source.value === null)
    throw new BadInputError(problemAt(source, [], 'is empty. `exitdrill init` writes an example.'));
  const dir = dirname(resolve(file));
  const { source: layered, imported } = applyPlatform(applyOverrides(source, overrides), dir);
  // An override with no value removes a key, even one that the platform gave.
  const removals = overrides.filter(
    ({ path, value }) =>
      value === null && path[0] === 'supervisor' && path.length > 2 && path.every((step) => typeof step === 'string'),
  );
  return {
    ...experimentFrom(applyOverrides(layered, removals), parse(file).name, dir),
    file: displayPath(file),
    imported,
  };
}

/** For settings that have had their includes and their platform laid in, as a stored run's have. */
export function experimentFrom(source: YamlSource, name: string, dir: string): Experiment {
  const kindName = parseOrThrow(source, kind, valueAt(source.value, ['kind']), ['kind']);
  const experiment = { ...read(kindName, source), name, dir, placeOf: source.placeOf } as Experiment;
  const requests = 'load' in experiment ? experiment.load.reduce((sum, phase) => sum + phase.requests, 0) : 0;
  if (requests > LIMITS.requests) {
    const message = `comes to ${requests} requests, over the limit of ${LIMITS.requests}. Lower the rate or the duration.`;
    throw new BadInputError(problemAt(source, ['load'], message));
  }
  return experiment;
}

function read<Kind extends KindName>(
  kindName: Kind,
  source: YamlSource,
): PlanOf[Kind] & Pick<Experiment, 'kind' | 'settings'> {
  const settings = parseOrThrow(source, READERS[kindName].schema, source.value);
  return { ...READERS[kindName].plan(settings), kind: kindName, settings };
}
