import { readFileSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import { LIMITS } from '../../core/config/limits.js';
import { BadInputError } from '../../core/primitives/bad-input.js';

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist. Check the path.',
  EISDIR: 'is a folder. Name a file.',
  EACCES: 'may not be read. Check its permissions.',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'is not UTF-8 text. Save it as UTF-8.',
};

/** Reads a file that a user wrote. `keepsBom` is for one that will be written back. */
export function readTextFile(file: string, limitBytes = LIMITS.fileBytes, { keepsBom = false } = {}): string {
  try {
    const stats = statSync(file);
    if (stats.isCharacterDevice()) throw fileError(file, 'is a device. Name a plain file.');
    if (stats.size > limitBytes) throw fileError(file, `is over the limit of ${limitBytes / 2 ** 20} MiB. Split it.`);
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: keepsBom }).decode(readFileSync(file));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code === undefined ? error : fileError(file, CAUSES[code] ?? `cannot be read: ${message}`);
  }
}

/** A path as the user would type it from here. */
export function displayPath(path: string): string {
  const near = relative('.', path) || '.';
  return near.startsWith('../../') ? path : near;
}

export const fileError = (file: string, message: string): BadInputError =>
  new BadInputError({ place: { source: displayPath(file) }, message });
