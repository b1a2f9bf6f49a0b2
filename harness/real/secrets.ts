/** Which texts of an experiment are secret, and how an id that contains one is recorded. */

import { createHmac, randomBytes } from 'node:crypto';
import {
  CREDENTIAL_NAME,
  credentialsInBody,
  credentialsInUrl,
  isCredentialVariable,
  LEAST_CREDENTIAL_LENGTH,
  percentDecoded,
} from '../config/private-values.js';
import { imageOf } from '../launchers/image.js';
import { resolveSecrets } from '../os/environment.js';
import type { KeyPath } from '../primitives/key-path.js';
import type { TextOrSecret, WorldSpec } from '../world/spec.js';
import { programsOf } from '../world/spec.js';
import type { Masks } from '../world/world.js';
import type { Mask } from './masking.js';
import { masker } from './masking.js';

const longEnough = (parts: string[]): string[] => parts.filter(({ length }) => length >= LEAST_CREDENTIAL_LENGTH);

/** Logs are masked line by line, and may show a token without its `Bearer`, or a password without its URL. */
export function secretTexts(spec: WorldSpec): string[] {
  const fromEnv = secretUses(spec).map(({ variable }) => process.env[variable] ?? '');
  const fromHeaders = spec.requests
    .flatMap(({ request }) => Object.entries(resolveSecrets(request.headers)))
    .flatMap(([name, value]) => credentialsIn(name, value.trim()));
  const literals = [spec.worker, ...spec.laterVersions, ...spec.services]
    .flatMap(({ env }) => Object.entries(env))
    .flatMap(([name, value]) => (typeof value === 'string' ? { name, value } : []));
  const fromLiterals = literals.flatMap(({ name, value }) => (isCredentialVariable(name, value) ? value : []));
  const urls = [
    ...fromEnv,
    ...literals.map(({ value }) => value),
    ...spec.commands.flatMap(({ command }) => command),
    ...programsOf(spec).flatMap(({ program }) => imageOf(program)?.args ?? []),
    ...spec.requests.map(({ request }) => request.path),
    spec.worker.ready.http ?? '',
  ];
  const fromUrls = longEnough(urls.flatMap(credentialsInUrl).flatMap((text) => [text, percentDecoded(text)]));
  const fromLogin = spec.requests.flatMap(({ path, request: { body = '' } }) =>
    path[0] === 'login' ? credentialsInBody(body) : [],
  );
  const lines = [...fromEnv, ...fromHeaders, ...fromUrls, ...longEnough([...fromLiterals, ...fromLogin])]
    .flatMap((text) => text.split('\n'))
    .map((line) => line.trim().replace(/^(Bearer|Basic) +/i, ''));
  return [...new Set(lines)].filter((line) => line !== '');
}

function credentialsIn(header: string, value: string): string[] {
  if (/^cookie$/i.test(header))
    return [value, ...longEnough(value.split(';').map((pair) => pair.slice(pair.indexOf('=') + 1)))];
  if (!/^(proxy-)?authorization$/i.test(header)) return CREDENTIAL_NAME.test(header) ? longEnough([value]) : [];
  const token = value.replace(/^\S+ +/, '');
  const login = /^Basic /i.test(value) ? Buffer.from(token, 'base64').toString() : '';
  return login.includes(':') ? [token, ...longEnough([login, login.slice(login.indexOf(':') + 1)])] : [token];
}

export function masksOf(spec: WorldSpec): Masks {
  const secrets = secretTexts(spec);
  let mask = masker(secrets);
  const text: Mask = (unmasked) => mask(unmasked);
  return {
    text,
    id: idMasker(spec, text),
    add(secret) {
      secrets.push(secret);
      mask = masker(secrets);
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
