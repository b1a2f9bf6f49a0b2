/** A postgres or redis service as a preset. */

import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isFolder } from '../../../worlds/os/files.js';
import { displayPath } from '../text-file.js';
import { hostPath, isWithin } from './container-files.js';
import type { Notes } from './notes.js';
import { type ComposeService, originOf, variableOf } from './service.js';
import { taken } from './text.js';

const INIT_FOLDER = '/docker-entrypoint-initdb.d';
/** With the names that Bitnami's image has for them. */
const USER = ['POSTGRES_USER', 'POSTGRESQL_USERNAME'];
const DATABASE = ['POSTGRES_DB', 'POSTGRESQL_DATABASE'];
/** The run decides these. */
const OF_THE_RUN = /PASSWORD|^PGDATA$|^PGUSER$|^POSTGRES_HOST_AUTH_METHOD$/;
const OPTION_OF_THE_RUN = /^--(requirepass|port|bind|dir|protected-mode)\b|^-p\b|^-c (port|listen_addresses)=/;
/** A file of the container, another server, or a login. */
const OPTION_NOT_TAKEN = /[ =]\/|\{fromEnv|^--(replicaof|slaveof|master\w+|user|tls-\S+)\b|^-c (ssl|primary_conninfo)/;

export function postgresNames(service: ComposeService): { readonly user: string; readonly database: string } {
  const user = variableOf(service, ...USER) || 'postgres';
  return { user, database: variableOf(service, ...DATABASE) || user };
}

export function presetPassword(service: ComposeService): string | undefined {
  const [, ofOption] = /--requirepass +["']?([^\s"']+)/.exec(taken(service.start.cmd?.text ?? '')) ?? [];
  return ofOption ?? service.env.find(({ name }) => name.endsWith('_PASSWORD'))?.text;
}

export function presetSettings(service: ComposeService, notes: Notes): object {
  for (const variable of service.env)
    if (
      ![...USER, ...DATABASE].includes(variable.name) &&
      !OF_THE_RUN.test(variable.name) &&
      variable.key !== variable.name
    )
      notes.add('not-taken', variable, 'the preset does not read it.');
  const given = { POSTGRES_USER: variableOf(service, ...USER), POSTGRES_DB: variableOf(service, ...DATABASE) };
  const env = service.preset === 'postgres' ? Object.entries(given).filter(([, value]) => value) : [];
  const args = argsOf(service, notes);
  return {
    preset: service.preset,
    ...(args.length > 0 && { args }),
    ...(env.length > 0 && { env: Object.fromEntries(env) }),
  };
}

function argsOf(service: ComposeService, notes: Notes): string[] {
  const { cmd } = service.start;
  const words = (cmd?.argv ?? [])
    .map(taken)
    .filter((word, index) => index > 0 || !/^(postgres|redis-server)$/.test(word));
  const options: string[][] = [];
  for (const word of words)
    word.startsWith('-') || options.length === 0 ? options.push([word]) : options.at(-1)?.push(word);
  const isScript = /^(\S*\/)?(ba)?sh$/.test(words[0] ?? '');
  const wanted = options.filter((option) => !OPTION_OF_THE_RUN.test(option.join(' ')));
  const kept = wanted.filter(
    (option) => !isScript && option[0]?.startsWith('-') && !OPTION_NOT_TAKEN.test(option.join(' ')),
  );
  const left = isScript ? ['a script'] : wanted.filter((option) => !kept.includes(option)).map(([first]) => first);
  if (left.length > 0)
    notes.add(
      'not-taken',
      originOf(service, 'command'),
      `the preset starts without ${left.join(', ')}. Put what matters under args.`,
    );
  return kept.flat();
}

/** The SQL files that the image would run at its first start, in its order. */
export function initFilesOf(service: ComposeService, notes: Notes): string[] {
  const files = new Map<string, string>();
  for (const mount of service.files.mounts.filter(({ target }) => isWithin(target, INIT_FOLDER))) {
    const source = hostPath(mount, mount.target) ?? '';
    const name = posix.relative(INIT_FOLDER, mount.target) || posix.basename(source);
    const entries = isFolder(source)
      ? readdirSync(source).map((each) => [each, join(source, each)] as const)
      : [[name, source] as const];
    for (const [each, file] of entries) {
      if (!existsSync(file)) notes.add('not-taken', mount, `there is no ${displayPath(file)}.`);
      else if (each.endsWith('.sql')) files.set(each, file);
      else if (/\.(sh|sql\.\w+)$/.test(each))
        notes.add(
          'not-taken',
          mount,
          `${displayPath(file)} is no plain SQL file. Add what it does to prepare.command.`,
        );
    }
  }
  return [...files.keys()].toSorted().flatMap((name) => files.get(name) ?? []);
}
