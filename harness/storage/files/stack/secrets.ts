/** Keeps a project's secrets out of the experiment. */

import { findInText, findInValue, type Variables } from '../../../core/config/secrets/find.js';
import { LEAST_SECRET_LENGTH, looksGenerated } from '../../../core/config/secrets/names.js';
import { Referrer } from '../../../core/config/secrets/references.js';
import type { Launch } from './launch.js';
import { postgresNames } from './presets.js';
import type { ComposeService } from './service.js';
import { variablesIn } from './text.js';

/** A long run of letters and digits, as a key has, whatever its variable is called. */
const isToken = (value: string): boolean =>
  value.includes('PRIVATE KEY-----') ||
  (/^[\w+/=.-]+$/.test(value) &&
    !value.startsWith('/') &&
    value.split(/[/._-]/).some((part) => part.length >= 16 && looksGenerated(part)));

/** Each secret in these variables, under the name of the variable that is to hold it. */
function secretsIn(
  variables: readonly (readonly [name: string, value: string | undefined])[],
  takesTokens: boolean,
): [string, string][] {
  return variables.flatMap(([name, value = '']): [string, string][] => {
    const variable = name.replace(/\W/g, '_');
    if (takesTokens && isToken(value)) return [[variable, value]];
    return [...findInValue(name, value), ...findInText(value)].map(({ from, to, name: part = 'secret' }) => [
      to - from === value.length ? variable : `${variable}_${part.replace(/\W/g, '_').toUpperCase()}`,
      value.slice(from, to),
    ]);
  });
}

/** Puts `{fromEnv:NAME}` for every secret. `given` are the variables of `.env`. */
export function secretHider(
  all: readonly ComposeService[],
  given: Variables,
): { path(path: string): string; launch(launch: Launch): Launch } {
  const ofServices = all.flatMap(({ env }) => env.map(({ name, text }) => [name, text] as const));
  const used = Object.entries(process.env).filter(
    ([, value]) => value && ofServices.some(([, text]) => text.includes(value)),
  );
  // The first name wins, so a variable that the user already sets comes first.
  const secrets = [
    ...secretsIn(Object.entries(given), true),
    ...secretsIn(used, false),
    ...secretsIn(ofServices, true),
  ].filter(([, value]) => variablesIn(value).length === 0);
  const holders: Record<string, string> = {};
  for (const [name, value] of secrets) holders[name] ??= value;
  // A preset's password is often its user's name too, which is no secret.
  const names = all.flatMap((service) => (service.preset ? Object.values(postgresNames(service)) : []));
  const known = secrets
    .map(([, value]) => value)
    .filter((value) => !names.includes(value) && (value.length >= LEAST_SECRET_LENGTH || looksGenerated(value)));
  const referrer = new Referrer(holders);
  const hidden = <Settings>(settings: Settings): Settings => referrer.withReferences(settings, known);
  const variable = (name: string, text: string): string => {
    // A search finds only the lines of a key, one by one.
    if (text.includes('\n') && isToken(text)) return `{fromEnv:${name.replace(/\W/g, '_')}}`;
    // A name such as DB_DSN makes its whole value a secret, but an address of the run cannot come from outside it.
    const key = /\{\w+\.(port|url)\}/.test(text) ? 'ADDRESS' : name;
    const own = hidden({ env: { [key]: text } }).env[key] ?? '';
    const [holder = ''] = variablesIn(own);
    const isUsersOwn = Object.hasOwn(given, holder) || Object.hasOwn(process.env, holder);
    return own === `{fromEnv:${holder}}` && holders[name] === text && !isUsersOwn ? `{fromEnv:${name}}` : own;
  };
  return {
    path: (path) => hidden({ path }).path,
    launch: ({ env, ...program }) => ({
      ...hidden(program),
      env: Object.fromEntries(Object.entries(env).map(([name, text]) => [name, variable(name, text)])),
    }),
  };
}
