import { dirname, parse, resolve } from 'node:path';
import { BadInputError, type Problem } from './bad-input.js';
import type { Experiment } from './experiment.js';
import { type KeyPath, writeKeyPath } from './key-path.js';
import { LIMITS } from './limits.js';
import { applyOverrides, type Override } from './overrides.js';
import { planOf } from './plan.js';
import { keyProblems } from './schema/issues.js';
import { settingsSchema } from './schema/settings.js';
import { readTextFile, shownPath } from './text-file.js';
import { readYaml, type YamlSource } from './yaml-source.js';

export function readExperimentFile(file: string, overrides: readonly Override[] = []): Experiment {
  const source = readYaml(readTextFile(file, LIMITS.fileBytes), shownPath(file));
  if (source.value === null)
    throw new BadInputError(problemAt(source, [], 'is empty. `exitdrill init` writes an example.'));
  const experiment = experimentFrom(applyOverrides(source, overrides), parse(file).name, dirname(resolve(file)));
  return { ...experiment, file: shownPath(file) };
}

export function experimentFrom(source: YamlSource, name: string, dir: string): Experiment {
  const parsed = settingsSchema.safeParse(source.value, { reportInput: true });
  if (!parsed.success) {
    const problems = keyProblems(parsed.error.issues).map(({ path, message }) => problemAt(source, path, message));
    throw new BadInputError(problems.sort((a, b) => (a.place?.line ?? 0) - (b.place?.line ?? 0)));
  }
  const plan = planOf(parsed.data);
  const requests = plan.load.reduce((sum, phase) => sum + phase.requests, 0);
  if (requests > LIMITS.requests) {
    const message = `comes to ${requests} requests, over the limit of ${LIMITS.requests}. Lower the rate or the duration.`;
    throw new BadInputError(problemAt(source, ['load'], message));
  }
  return { ...plan, name, dir, settings: parsed.data, placeOf: source.placeOf };
}

export function problemAt(source: Pick<YamlSource, 'placeOf'>, path: KeyPath, message: string): Problem {
  return { place: source.placeOf(path), key: writeKeyPath(path) || undefined, message };
}
