import { BadInputError, type SourceLocation } from '../primitives/bad-input.js';
import { isMapping, type KeyPath, readKeyPath, startsWith, valueAt, writeKeyPath } from '../primitives/key-path.js';
import { secretsInText } from './secrets/find.js';
import { MASK } from './secrets/mask.js';
import { mayHoldSecret } from './secrets/settings.js';
import { readYaml, type YamlSource } from './yaml-source.js';

/** A value given on the command line in place of the file's. */
export interface Override {
  readonly path: KeyPath;
  readonly value: unknown;
  readonly place: SourceLocation;
}

export function readOverride(assignment: string, given: SourceLocation = { source: `--set ${assignment}` }): Override {
  const [, key = '', value = ''] = /^([^=]*)=(.*)$/s.exec(assignment) ?? [];
  const path = readKeyPath(key);
  // Messages show the place.
  const mayBeSecret = path ? mayHoldSecret(path, value) : secretsInText(assignment).length > 0;
  const place = mayBeSecret ? { ...given, source: given.source.replace(/=.*/s, `=${MASK}`) } : given;
  if (!path) {
    throw new BadInputError({
      place,
      message: 'is not key.path=value. Write supervisor.stop.grace=500ms, for example.',
    });
  }
  return { path, value: readYaml(value, place.source, path.includes('json') && !path.includes('env')).value, place };
}

/** The source with the overrides in it. A problem with an overridden key is then blamed on the option. */
export function applyOverrides(source: YamlSource, overrides: readonly Override[]): YamlSource {
  return {
    value: overrides.reduce((value, override) => withValue(value, override, 0), source.value),
    placeOf: (path) => {
      const atOrAbove = overrides.findLast((override) => startsWith(path, override.path));
      const below = overrides.findLast((override) => startsWith(override.path, path));
      return (
        (atOrAbove ?? (valueAt(source.value, path) === undefined ? below : undefined))?.place ?? source.placeOf(path)
      );
    },
  };
}

/** Copies along the path, because YAML aliases share their objects. An empty value removes the key. */
function withValue(container: unknown, override: Override, depth: number): unknown {
  const { path, place, value } = override;
  const step = path[depth];
  if (step === undefined) return value;
  const inputError = (message: string): BadInputError => new BadInputError({ place, message });
  const parent = writeKeyPath(path.slice(0, depth));
  const removes = depth === path.length - 1 && value === null;

  if (typeof step === 'number') {
    const list = container ?? [];
    if (!Array.isArray(list)) throw inputError(`${parent} is not a list. Leave the index out.`);
    if (step > list.length) throw inputError(`${parent} has no item ${step}: it has ${list.length}, counted from 0.`);
    return removes ? list.toSpliced(step, 1) : list.toSpliced(step, 1, withValue(list[step], override, depth + 1));
  }
  if (Array.isArray(container)) throw inputError(`${parent} is a list. Name an item, as in ${parent}[0].${step}.`);
  // There is nothing to remove, so no section is made for it either.
  if (value === null && valueAt(container, path.slice(depth)) === undefined) return container;
  const { [step]: previous, ...others } = isMapping(container) ? container : {};
  return removes ? others : { ...others, [step]: withValue(previous, override, depth + 1) };
}
