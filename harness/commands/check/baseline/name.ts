import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { MASK } from '../../../core/config/secrets/mask.js';
import { shownCommand } from '../../../core/config/secrets/settings.js';
import { shortDigest } from '../../../core/primitives/digest.js';
import type { Experiment } from '../../../kinds/experiment/experiment.js';
import type { TargetOptions } from '../check-target.js';

const SCRIPT = /\.([cm]?[jt]s|py|rb|ru|php|jar|sh)$/;
/** Variables, ports and counts tune a server, and do not say which one it is. */
const SETTING = /^(env$|\w+=|[\d.:]+$)|\{port\}/;
const MOST_CHARACTERS = 80;

/** With the file's folder, since two folders may hold experiments of one name. A folder outside the project is not shown. */
export function nameOfExperiment({ name, file }: Pick<Experiment, 'name' | 'file'>): string {
  const folder = relative('.', dirname(file ?? '.'));
  return folder.split(sep)[0] === '..' ? `${name}-${shortDigest(folder)}` : join(folder, name);
}

/**
 * A file name that tells one server of a project from another, and is the same on every machine. The value of an option
 * may be a password that its form does not give away, so it appears only in a digest.
 */
export function nameOfCommand({ image, command }: TargetOptions, secrets: readonly string[]): string {
  const words = shownCommand(command, secrets)
    .replaceAll(MASK, '0')
    .split(/\s+/)
    .flatMap((word) => /^(-[^=]*)=(.*)$/.exec(word)?.slice(1) ?? word);
  const telling = words.flatMap((word, index) =>
    word === '' || word.startsWith('-') || SETTING.test(word)
      ? []
      : { text: portable(word), isValue: Boolean(words[index - 1]?.startsWith('-')) && !SCRIPT.test(word) },
  );
  // Each build of an image has another tag.
  const repository = image === undefined ? [] : basename(image).replace(/[:@].*/, '');
  const name = [repository, telling.flatMap(({ text, isValue }) => (isValue ? [] : text))]
    .flat()
    .join('-')
    .replace(/[^\p{L}\p{N}._]+/gu, '-')
    .replace(/^[-.]+|-$/g, '');
  const isWhole = name !== '' && name.length <= MOST_CHARACTERS && !telling.some(({ isValue }) => isValue);
  return isWhole
    ? name
    : `${name.slice(0, MOST_CHARACTERS) || 'server'}-${shortDigest(telling.map(({ text }) => text).join(' '))}`;
}

/** A path within the project counts from here, and any other by its last part. */
function portable(word: string): string {
  const path = relative('.', word);
  return isAbsolute(word) && path.startsWith('..') ? basename(word) : path;
}
