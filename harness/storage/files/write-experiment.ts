import { accessSync, constants, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { Document, isScalar, visit } from 'yaml';
import { referencesInTexts } from '../../core/config/secrets/references.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { formatList } from '../../core/primitives/format.js';

/**
 * Writes settings as a new experiment file. Their paths start from `fromDir`, and are made to start from the file's folder.
 * `comments` are its first lines.
 */
export function writeExperimentFile(
  file: string,
  settings: object,
  fromDir = '.',
  comments = secretsComment(settings),
): void {
  const document = new Document(settings, { aliasDuplicateObjects: false });
  for (const path of [['include'], ['worker', 'cwd'], ['supervisor', 'from'], ['supervisor', 'from', 'file']]) {
    const target = document.getIn(path);
    if (typeof target === 'string') document.setIn(path, relative(dirname(file), resolve(fromDir, target)) || '.');
  }
  // Lists and small mappings of plain values read best on one line.
  visit(document, {
    Seq: (_, list) => {
      list.flow = list.items.every(isScalar);
    },
    Map: (_, mapping) => {
      mapping.flow =
        mapping.items.length <= 3 &&
        mapping.items.every(({ value }) => isScalar(value) && !String(value).includes('\n'));
    },
  });
  document.commentBefore = comments.map((line) => ` ${line}`).join('\n') || null;
  writeFileSync(file, document.toString({ lineWidth: 120 }), { flag: 'wx' });
}

/** Names the variables that the file needs. By default, those of `{fromEnv:NAME}`. */
export function secretsComment(
  settings: object,
  variables = [...new Set(referencesInTexts(settings).map(({ variable }) => variable))],
): string[] {
  return variables.length > 0 ? [`Secrets are not saved. To run this file, export ${formatList(variables)}.`] : [];
}

/** Done before anything runs, so that the user does not wait only to be refused. */
export function prepareToSave(files: readonly string[]): void {
  const inputError = (message: string): BadInputError => new BadInputError({ place: { source: '--save' }, message });
  const taken = files.find(existsSync);
  if (taken) throw inputError(`${taken} already exists, and may hold your edits. Delete it, or name another place.`);
  for (const dir of new Set(files.map((file) => dirname(file)))) {
    try {
      mkdirSync(dir, { recursive: true });
      accessSync(dir, constants.W_OK);
    } catch (error) {
      throw inputError(
        `${dir} cannot be made or written (${(error as NodeJS.ErrnoException).code}). Name another folder.`,
      );
    }
  }
}
