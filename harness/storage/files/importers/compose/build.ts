import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Variables } from '../../../../core/config/secrets/find.js';
import { mapDefined } from '../../../../core/primitives/amounts.js';
import { displayPath, readTextFile } from '../../text-file.js';
import type { ConfigNode, NodeValue } from '../shared/config-node.js';
import type { ContainerStart, StartSetting } from '../shared/container-start.js';
import { readDockerfile, type Stage } from '../shared/dockerfile.js';
import { INIT_VARIABLES, wordsOf } from '../shared/start-command.js';

/** What a service's container starts with: its own keys, over those of the Dockerfile that it builds. */
export function startOf(service: ConfigNode, built: Stage | undefined): ContainerStart {
  const [entrypoint, cmd] = ['entrypoint', 'command'].map((key) => mapDefined(service.get(key), asExecForm));
  return {
    ...built,
    base: built?.base ?? service.get('image')?.text,
    entrypoint: entrypoint ?? built?.entrypoint,
    // An entrypoint of the service's own clears the image's CMD, unless it has no word at all.
    cmd: cmd ?? (entrypoint?.argv?.length ? undefined : built?.cmd),
    env: { ...built?.env, ...initVariablesOf(service) },
  };
}

/** Compose splits a string into words, and runs no shell. */
function asExecForm(setting: NodeValue): StartSetting {
  return { ...setting, argv: setting.items ?? wordsOf(setting.text) };
}

function initVariablesOf(service: ConfigNode): Variables {
  const environment = service.at('environment');
  const pairs =
    environment.keys.length > 0
      ? INIT_VARIABLES.flatMap((name) => mapDefined(environment.peek(name), ({ text }) => `${name}=${text}`) ?? [])
      : (service.peek('environment')?.items ?? []);
  return valuesOf(pairs);
}

export interface Build {
  /** The folder that is built. */
  readonly context: string;
  readonly file: string;
  /** Absent if there is no such file. */
  readonly stage?: Stage;
}

export function buildOf(service: ConfigNode): Build | undefined {
  if (!service.has('build')) return undefined;
  const isLong = service.at('build').keys.length > 0;
  const of = (key: string): NodeValue | undefined => (isLong ? service.get(`build.${key}`) : undefined);
  const context = isLong ? of('context') : service.get('build');
  const options = { target: of('target'), args: isLong ? argsOf(service) : {} };
  const inline = of('dockerfile_inline');
  const { source } = (context ?? service.sectionAt('build')).place;
  const folder = resolve(dirname(source), context?.text ?? '.');
  const file = resolve(folder, of('dockerfile')?.text ?? 'Dockerfile');
  const stage = inline
    ? readDockerfile(inline.text, inline.place.source, options)
    : existsSync(file)
      ? readDockerfile(readTextFile(file), displayPath(file), options)
      : undefined;
  return { context: folder, file, stage };
}

function argsOf(service: ConfigNode): Record<string, string> {
  const args = service.at('build.args');
  const pairs =
    args.keys.length > 0
      ? args.keys.flatMap((name) => mapDefined(args.get(name), ({ text }) => `${name}=${text}`) ?? [])
      : (service.get('build.args')?.items ?? []);
  return valuesOf(pairs);
}

const valuesOf = (pairs: readonly string[]): Record<string, string> =>
  Object.fromEntries(pairs.flatMap((pair) => (pair.includes('=') ? [pair.split(/=(.*)/s, 2)] : [])));
