import type * as z from 'zod';
import { readObject } from '../../core/config/object-source.js';
import { applyOverrides } from '../../core/config/overrides.js';
import { parseOrThrow } from '../../core/config/problems.js';
import { oneOf } from '../../core/config/scalars.js';
import { maskedPlace, withMaskedProblems } from '../../core/config/secrets/mask.js';
import { secretsInSettings } from '../../core/config/secrets/settings.js';
import type { YamlSource } from '../../core/config/yaml-source.js';
import { pathOfKey, valueAt } from '../../core/primitives/key-path.js';
import type { Experiment } from './experiment.js';
import { FINDING_CODES, KIND_NAMES, type KindName, kindNamed } from './names.js';

const kindKey = oneOf(KIND_NAMES).prefault('http');
const schemas = new Map<KindName, z.ZodType<object>>();

/** A kind's schema, built on first use, since most commands read only one kind. */
export function schemaOf(kind: KindName): z.ZodType<object> {
  const schema = schemas.get(kind) ?? kindNamed(kind).schema(FINDING_CODES);
  schemas.set(kind, schema);
  return schema;
}

/** For settings whose includes and platform have been applied, as in a stored run. `known` are secrets from elsewhere. */
export function experimentFrom(
  source: YamlSource,
  name: string,
  dir: string,
  known: readonly string[] = [],
): Experiment {
  const secrets = [...new Set([...known, ...secretsInSettings(source.value)])];
  return withMaskedProblems(secrets, () => {
    const kind = parseOrThrow(source, kindKey, valueAt(source.value, ['kind']), ['kind']);
    const [definition, schema] = [kindNamed(kind), schemaOf(kind)];
    // The options of `check` shape no run, so they are neither stored with one nor part of its baseline.
    const { check, ...others }: { check?: unknown } = parseOrThrow(source, schema, source.value);
    const settings: object = others;
    const plan = definition.plan(settings);
    const placeOf: YamlSource['placeOf'] = (path) => maskedPlace(source.placeOf(path), secrets);
    return { kind, name, dir, definition, schema, settings, check, plan, placeOf, secrets } as Experiment;
  });
}

/** The experiment with other values at these keys. A null value removes its key. */
export function withValues(
  {
    name,
    dir,
    settings,
    secrets,
  }: Pick<Experiment, 'name' | 'dir'> & { readonly settings: object; readonly secrets?: readonly string[] },
  values: Readonly<Record<string, unknown>>,
): Experiment {
  const overrides = Object.entries(values).map(([key, value]) => ({
    path: pathOfKey(key),
    value,
    place: { source: key },
  }));
  return experimentFrom(applyOverrides(readObject(settings, name), overrides), name, dir, secrets);
}
