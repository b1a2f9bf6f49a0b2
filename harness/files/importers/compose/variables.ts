import { existsSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { LIMITS } from '../../../config/limits.js';
import { readTextFile } from '../../text-file.js';
import { withTemplates } from '../shared/documents.js';
import { interpolate } from '../shared/variables.js';

export type Variables = Readonly<Record<string, string | undefined>>;

/** The variables of these env files, of which the last wins, under those that are given. A value may use earlier ones. */
export function variablesOf(envFiles: readonly string[], given: Variables): Variables {
  const variables: Record<string, string> = {};
  for (const file of envFiles.filter(existsSync)) {
    const text = readTextFile(file, LIMITS.fileBytes).trim();
    const inOrder = Object.entries(parseEnv(text)).sort(([a], [b]) => text.indexOf(`${a}=`) - text.indexOf(`${b}=`));
    for (const [name, value] of inOrder) variables[name] = interpolate(String(value), { ...variables, ...given });
  }
  return { ...variables, ...given };
}

export const expanderOf =
  (variables: Variables) =>
  (text: string): string =>
    interpolate(withTemplates(text), variables);
