/** The variables that a Compose service gives its container. */

import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Variables } from '../../../../core/config/secrets/find.js';
import type { SourceLocation } from '../../../../core/primitives/bad-input.js';
import { displayPath, readTextFile } from '../../text-file.js';
import type { ConfigNode } from '../shared/config-node.js';
import type { ImportedValue } from '../shared/import-log.js';
import { interpolate } from '../shared/variables.js';
import { readEnvFile } from './env-file.js';

interface EnvFileOptions {
  /** What stands for a variable with no value. */
  readonly unset?: (name: string) => string;
  /** Called for a file that Compose requires. `place` is where the service names it. */
  missing(file: string, place: SourceLocation): void;
}

/** Those of `env_file`, of which the last counts. `given` are the project's variables. */
export function envFileVariablesOf(
  service: ConfigNode,
  given: Variables,
  { unset, missing }: EnvFileOptions,
): ImportedValue[] {
  service.take('env_file');
  const section = service.at('env_file');
  const earlier: Record<string, string> = {};
  return (section.own.text === undefined ? section.children : [section]).flatMap((entry) => {
    const { text = '', place } = entry.keys.length > 0 ? entry.at('path').own : entry.own;
    const file = resolve(dirname(place.source), text);
    const source = displayPath(file);
    if (!existsSync(file)) {
      if (entry.at('required').own.text !== 'false') missing(source, place);
      return [];
    }
    return readEnvFile(readTextFile(file), source).map(({ name, value, isLiteral, line }) => {
      const filled = isLiteral ? value : interpolate(value, { ...earlier, ...given }, unset);
      earlier[name] = filled;
      return { name, text: filled, place: { source, line } };
    });
  });
}

/** Those of `environment`, which override the env files. */
export function ownVariablesOf(service: ConfigNode, given: Variables): ImportedValue[] {
  // A name alone passes the variable on, if it is set.
  return assignmentsAt(service, 'environment').flatMap(({ name, text = given[name], place }) =>
    text === undefined ? [] : { name, text, place },
  );
}

/** Reads a mapping, or a list of `NAME=value`. A name alone has no text. */
export function assignmentsAt(
  service: ConfigNode,
  key: string,
): { readonly name: string; readonly text: string | undefined; readonly place: SourceLocation }[] {
  service.take(key);
  const { keys, children } = service.at(key);
  return children.map(({ own }, index) => {
    const [name = '', text] = keys.length > 0 ? [keys[index], own.text] : (own.text ?? '').split(/=(.*)/s, 2);
    return { name, text, place: own.place };
  });
}
