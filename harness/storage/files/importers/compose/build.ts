import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { mapDefined } from '../../../../core/primitives/amounts.js';
import { displayPath, readTextFile } from '../../text-file.js';
import type { ConfigNode, NodeValue } from '../shared/config-node.js';
import type { ContainerStart, StartSetting } from '../shared/container-start.js';
import { readDockerfile, type Stage } from '../shared/dockerfile.js';
import { wordsOf } from '../shared/start-command.js';
import { assignmentsAt } from './environment.js';

/** What a service's container starts with: its own keys, over those of the Dockerfile that it builds. */
export function startOf(service: ConfigNode, built: Stage | undefined): ContainerStart {
  const [entrypoint, cmd] = ['entrypoint', 'command'].map((key) => mapDefined(service.get(key), asExecForm));
  return {
    ...built,
    base: built?.base ?? service.get('image')?.text,
    entrypoint: entrypoint ?? built?.entrypoint,
    // An entrypoint of the service's own clears the image's CMD, unless it has no word at all.
    cmd: cmd ?? (entrypoint?.argv?.length ? undefined : built?.cmd),
  };
}

/** Compose splits a string into words, and runs no shell. */
function asExecForm(setting: NodeValue): StartSetting {
  return { ...setting, argv: setting.items ?? wordsOf(setting.text) };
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

/** A name with no value is left out. */
function argsOf(service: ConfigNode): Record<string, string> {
  return Object.fromEntries(
    assignmentsAt(service, 'build.args').flatMap(({ name, text }) => (text === undefined ? [] : [[name, text]])),
  );
}
