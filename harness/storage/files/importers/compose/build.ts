import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Variables } from '../../../../core/config/secrets/find.js';
import { mapDefined } from '../../../../core/primitives/amounts.js';
import { displayPath, readTextFile } from '../../text-file.js';
import type { ConfigNode, NodeValue } from '../shared/config-node.js';
import type { ContainerStart, StartSetting } from '../shared/container-start.js';
import { readDockerfile, type Stage } from '../shared/dockerfile.js';
import type { ImportLog } from '../shared/import-log.js';
import { INIT_VARIABLES, wordsOf } from '../shared/start-command.js';

/** What a service's container starts with: its own keys, over those of the Dockerfile that it builds. */
export function startOf(service: ConfigNode, log: ImportLog): ContainerStart {
  const built = service.has('build') ? stageOf(service, log) : undefined;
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

function stageOf(service: ConfigNode, log: ImportLog): Stage | undefined {
  const isLong = service.at('build').keys.length > 0;
  const of = (key: string): NodeValue | undefined => (isLong ? service.get(`build.${key}`) : undefined);
  const context = isLong ? of('context') : service.get('build');
  const options = { target: of('target'), args: isLong ? argsOf(service) : {} };
  const inline = of('dockerfile_inline');
  if (inline) return readDockerfile(inline.text, inline.place.source, options);

  const { source } = (context ?? service.sectionAt('build')).place;
  const file = resolve(dirname(source), context?.text ?? '.', of('dockerfile')?.text ?? 'Dockerfile');
  if (existsSync(file)) return readDockerfile(readTextFile(file), displayPath(file), options);
  log.ignore('build', `there is no ${displayPath(file)}, so its STOPSIGNAL and the form of its CMD are unknown`);
  return undefined;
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
