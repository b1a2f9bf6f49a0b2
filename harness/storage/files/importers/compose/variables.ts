import { existsSync } from 'node:fs';
import type { Variables } from '../../../../core/config/secrets/find.js';
import { displayPath, readTextFile } from '../../text-file.js';
import { withTemplates } from '../shared/documents.js';
import { interpolate } from '../shared/variables.js';
import { readEnvFile } from './env-file.js';

/** The variables of these env files, of which the last wins, under those that are given. A value may use earlier ones. */
export function variablesOf(envFiles: readonly string[], given: Variables): Variables {
  const variables: Record<string, string> = {};
  for (const file of envFiles.filter(existsSync)) {
    for (const { name, value, isLiteral } of readEnvFile(readTextFile(file), displayPath(file)))
      variables[name] = isLiteral ? value : interpolate(value, { ...variables, ...given });
  }
  return { ...variables, ...given };
}

export const expanderOf =
  (variables: Variables, unset?: (name: string) => string) =>
  (text: string): string =>
    interpolate(withTemplates(text), variables, unset);
