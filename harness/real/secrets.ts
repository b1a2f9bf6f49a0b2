/** Which texts of an experiment are secret, and how an id that contains one is recorded. */
import { createHmac, randomBytes } from 'node:crypto';
import type { ProcessExperiment } from '../experiment/experiment.js';
import { resolveSecrets, secretUses } from './launch.js';
import type { Mask } from './masking.js';

/** Shorter parts of a credential, such as the cookie value `dark`, are ordinary words. */
const LEAST_PART_LENGTH = 8;

/** Logs are masked line by line, and may show a token without its `Bearer`. */
export function secretTexts(experiment: ProcessExperiment): string[] {
  const fromEnv = secretUses(experiment).map(({ variable }) => process.env[variable] ?? '');
  const fromHeaders = experiment.load
    .flatMap(({ request }) => Object.entries(resolveSecrets(request.headers)))
    .flatMap(([name, value]) => credentialsIn(name, value.trim()));
  const lines = [...fromEnv, ...fromHeaders]
    .flatMap((text) => text.split('\n'))
    .map((line) => line.trim().replace(/^(Bearer|Basic) +/i, ''));
  return [...new Set(lines)].filter((line) => line !== '');
}

function credentialsIn(header: string, value: string): string[] {
  const longEnough = (parts: string[]): string[] => parts.filter(({ length }) => length >= LEAST_PART_LENGTH);
  if (/^cookie$/i.test(header))
    return [value, ...longEnough(value.split(';').map((pair) => pair.slice(pair.indexOf('=') + 1)))];
  if (!/^(proxy-)?authorization$/i.test(header)) return [];
  const token = value.replace(/^\S+ +/, '');
  const login = /^Basic /i.test(value) ? Buffer.from(token, 'base64').toString() : '';
  return login.includes(':') ? [token, ...longEnough([login, login.slice(login.indexOf(':') + 1)])] : [token];
}

/**
 * Ids are counted, so two must never become one. An id that the experiment itself states is no secret, and is kept.
 * Any other that contains a secret is masked, and told apart by a digest whose key is never stored.
 */
export function idMasker(experiment: ProcessExperiment, mask: Mask): Mask {
  const key = randomBytes(32);
  const isStated = statedIds(experiment);
  return (id) => {
    const masked = isStated(id) ? id : mask(id);
    return masked === id ? id : `${masked}#${createHmac('sha256', key).update(id).digest('hex').slice(0, 16)}`;
  };
}

function statedIds(experiment: ProcessExperiment): (id: string) => boolean {
  const items =
    experiment.kind === 'jobs'
      ? experiment.items
      : experiment.load.flatMap(({ request: { headers } }) =>
          Object.entries(headers).flatMap(([name, value]) =>
            /^idempotency-key$/i.test(name) && typeof value === 'string' ? value : [],
          ),
        );
  if (typeof items === 'number') return (id) => /^[1-9]\d*$/.test(id) && Number(id) <= items;
  const stated = new Set(items);
  return (id) => stated.has(id);
}
