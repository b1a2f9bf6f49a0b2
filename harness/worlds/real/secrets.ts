/** The secrets that a real run masks, and how an id that contains one is recorded. */

import { createHmac, randomBytes } from 'node:crypto';
import { declaredSecret, secretsInVariables } from '../../core/config/secrets/find.js';
import { ManySecrets } from '../../core/config/secrets/many.js';
import { type Mask, masker, valueMasker } from '../../core/config/secrets/mask.js';
import { isDistinctive } from '../../core/config/secrets/names.js';
import { secretsInSettings } from '../../core/config/secrets/settings.js';
import type { KeyPath } from '../../core/primitives/key-path.js';
import type { TextOrSecret, WorldSpec } from '../../core/world/spec.js';
import type { Masks } from '../../core/world/world.js';

/** The environment is read again, since a program that uses the library may have changed it since the experiment was read. */
export function secretTexts(spec: WorldSpec): string[] {
  const declared = secretUses(spec).flatMap(({ path, variable }) => {
    const value = process.env[variable] ?? '';
    return [...declaredSecret(value), ...secretsInSettings(value, path)];
  });
  const all = new Set([...spec.secrets, ...secretsInVariables(process.env), ...declared]);
  return [...all].filter(isDistinctive);
}

export function masksOf(spec: WorldSpec): Masks {
  const secrets = secretTexts(spec);
  let [maskText, maskValues] = [masker(secrets), valueMasker(secrets)];
  const ofFlows = new ManySecrets();
  return {
    text: (text) => ofFlows.mask(maskText(text)),
    addOfFlow: (secret) => ofFlows.add(secret),
    id: idMasker(spec, (id) => maskValues(id)),
    add(secret) {
      secrets.push(secret);
      [maskText, maskValues] = [masker(secrets), valueMasker(secrets)];
    },
  };
}

/**
 * Ids are counted, so two must never become one. An id that the experiment itself states is no secret, and is kept.
 * Any other that contains a secret is masked, and told apart by a digest whose key is never stored.
 */
export function idMasker(spec: WorldSpec, mask: Mask): Mask {
  const key = randomBytes(32);
  const isStated = statedIds(spec);
  return (id) => {
    const masked = isStated(id) ? id : mask(id);
    return masked === id ? id : `${masked}#${createHmac('sha256', key).update(id).digest('hex').slice(0, 16)}`;
  };
}

function statedIds({ statedIds: items }: WorldSpec): (id: string) => boolean {
  if (typeof items === 'number') return (id) => /^[1-9]\d*$/.test(id) && Number(id) <= items;
  const stated = new Set(items);
  return (id) => stated.has(id);
}

export interface SecretUse {
  readonly path: KeyPath;
  readonly variable: string;
}

export function secretUses({ worker, laterVersions, services, requests }: WorldSpec): SecretUse[] {
  const under = (path: KeyPath, values: Readonly<Record<string, TextOrSecret>>): SecretUse[] =>
    Object.entries(values).flatMap(([name, value]) =>
      typeof value === 'string' ? [] : [{ path: [...path, name], variable: value.fromEnv }],
    );
  return [
    ...under(['worker', 'env'], worker.env),
    ...laterVersions.flatMap(({ path, env }) => under([...path, 'env'], env)),
    ...services.flatMap(({ name, env }) => under(['services', name, 'env'], env)),
    ...requests.flatMap(({ path, request, variables }) => [
      ...under([...path, 'headers'], request.headers),
      ...variables.map((variable) => ({ path: [...path, 'json'], variable })),
    ]),
  ];
}
