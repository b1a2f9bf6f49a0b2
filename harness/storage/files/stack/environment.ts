import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Variables } from '../../../core/config/secrets/find.js';
import { readEnvFile } from '../importers/compose/env-file.js';
import type { ConfigNode } from '../importers/shared/config-node.js';
import type { Stage } from '../importers/shared/dockerfile.js';
import { interpolate } from '../importers/shared/variables.js';
import { displayPath, readTextFile } from '../text-file.js';
import type { Notes, Origin } from './notes.js';
import { taken, unsetVariable } from './text.js';

export interface Variable extends Origin {
  readonly name: string;
  readonly text: string;
  /** From the Dockerfile's ENV, so the built image has it already. */
  readonly isOfImage?: true;
}

/** The Dockerfile's ENV, under `env_file`, under `environment`. `given` are the project's variables. */
export function environmentOf(
  service: ConfigNode,
  serviceName: string,
  stage: Stage | undefined,
  given: Variables,
  notes: Notes,
): Variable[] {
  const all = [
    ...ofDockerfile(stage),
    ...ofEnvFiles(service, serviceName, given, notes),
    ...ofEnvironment(service, serviceName, given),
  ];
  return [...new Map(all.map((each) => [each.name, { ...each, text: taken(each.text) }])).values()];
}

function ofDockerfile(stage: Stage | undefined): Variable[] {
  return Object.entries(stage?.env ?? {}).flatMap(([name, text = '']) => {
    const sets = new RegExp(`(^|\\s)${name}[=\\s]`);
    const instruction = stage?.instructions.findLast((each) => each.name === 'ENV' && sets.test(each.text));
    return instruction ? { name, text, key: `ENV ${name}`, place: instruction.place, isOfImage: true } : [];
  });
}

function ofEnvFiles(service: ConfigNode, serviceName: string, given: Variables, notes: Notes): Variable[] {
  service.take('env_file');
  const section = service.at('env_file');
  const earlier: Record<string, string> = {};
  return (section.own.text === undefined ? section.children : [section]).flatMap((entry) => {
    const { text, place } = entry.keys.length > 0 ? entry.at('path').own : entry.own;
    const file = resolve(dirname(place.source), taken(text ?? ''));
    const source = displayPath(file);
    if (!existsSync(file)) {
      if (entry.at('required').own.text !== 'false')
        notes.add(
          'not-taken',
          { key: `${serviceName}.env_file`, place },
          `there is no ${source}. Make it, and run init again.`,
        );
      return [];
    }
    return readEnvFile(readTextFile(file), source).map(({ name, value, isLiteral, line }) => {
      const filled = isLiteral ? value : interpolate(value, { ...earlier, ...given }, unsetVariable);
      earlier[name] = filled;
      return { name, text: filled, key: name, place: { source, line } };
    });
  });
}

function ofEnvironment(service: ConfigNode, serviceName: string, given: Variables): Variable[] {
  service.take('environment');
  const { keys, children } = service.at('environment');
  return children.flatMap(({ own }, index) => {
    const [name = '', written] = keys.length > 0 ? [keys[index], own.text] : (own.text ?? '').split(/=(.*)/s, 2);
    // A name alone passes the variable on, if it is set.
    const text = written ?? given[name];
    return text === undefined ? [] : { name, text, key: `${serviceName}.environment.${name}`, place: own.place };
  });
}
