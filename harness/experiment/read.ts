import { dirname, parse, resolve } from 'node:path';
import type { z } from 'zod';
import { BadInputError, type Problem } from './bad-input.js';
import type { Experiment } from './experiment.js';
import { readWithIncludes } from './includes.js';
import { type KeyPath, valueAt, writeKeyPath } from './key-path.js';
import { type PlanOf, READERS } from './kinds.js';
import { LIMITS } from './limits.js';
import { applyOverrides, type Override } from './overrides.js';
import { kind } from './schema/common.js';
import { keyProblems } from './schema/issues.js';
import { shownPath } from './text-file.js';
import type { KindName } from './vocabulary.js';
import type { YamlSource } from './yaml-source.js';

export function readExperimentFile(file: string, overrides: readonly Override[] = []): Experiment {
  const source = readWithIncludes(file);
  if (source.value === null)
    throw new BadInputError(problemAt(source, [], 'is empty. `exitdrill init` writes an example.'));
  const experiment = experimentFrom(applyOverrides(source, overrides), parse(file).name, dirname(resolve(file)));
  return { ...experiment, file: shownPath(file) };
}

export function experimentFrom(source: YamlSource, name: string, dir: string): Experiment {
  const kindName = checked(source, kind, valueAt(source.value, ['kind']), ['kind']);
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
  const settings = checked(source, READERS[kindName].schema, source.value);
  return { ...READERS[kindName].plan(settings), kind: kindName, settings };
}

function checked<Value>(source: YamlSource, schema: z.ZodType<Value>, value: unknown, under: KeyPath = []): Value {
  const parsed = schema.safeParse(value, { reportInput: true });
  if (parsed.success) return parsed.data;
  const problems = keyProblems(parsed.error.issues, under).map(({ path, message }) => problemAt(source, path, message));
  throw new BadInputError(problems.sort((a, b) => (a.place?.line ?? 0) - (b.place?.line ?? 0)));
}

export function problemAt(source: Pick<YamlSource, 'placeOf'>, path: KeyPath, message: string): Problem {
  return { place: source.placeOf(path), key: writeKeyPath(path) || undefined, message };
}
