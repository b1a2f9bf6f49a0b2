/** The files that an option names for a command to write. */
import { appendFileSync, closeSync, mkdirSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { BadInputError } from '../core/primitives/bad-input.js';
import type { FormatName } from '../output/ci/formats.js';

export type OutputFile = readonly [option: FormatName | 'out', file: string];

/** How each option's output begins. Only such a file is replaced, since it can be written again. */
const BEGINNINGS: Readonly<Record<OutputFile[0], RegExp>> = {
  out: /^<!doctype html>\s+<html lang=.*· exitdrill<\/title>/s,
  junit: /^<\?xml [^>]*>\s+<testsuites>\s+(<\/testsuites>|<testsuite [^>]*package="exitdrill")/,
  markdown: /^## \S+ exitdrill: /,
};
const BEGINNING_BYTES = 64 * 1024;

/** Called before anything runs, so that a mistyped path costs neither a night's runs nor the file that it names. */
export function checkWritable(files: readonly OutputFile[]): void {
  const optionByPath = new Map<string, string>();
  for (const [option, file] of files) {
    const inputError = (message: string): BadInputError =>
      new BadInputError({ place: { source: `--${option}` }, message: `${file} ${message}` });
    let beginning: string;
    try {
      mkdirSync(dirname(file), { recursive: true });
      appendFileSync(file, '');
      // A device or a pipe, such as /dev/stdout, holds nothing to lose.
      if (!statSync(file).isFile()) continue;
      beginning = beginningOf(file);
    } catch (error) {
      throw inputError(
        `cannot be written (${(error as NodeJS.ErrnoException).code}). Name a file in a writable folder.`,
      );
    }
    if (beginning !== '' && !BEGINNINGS[option].test(beginning))
      throw inputError(
        `exists, and is not ${option === 'out' ? 'a page' : 'a report'} that exitdrill wrote. Name another file, or delete this one.`,
      );
    const other = optionByPath.get(realpathSync(file));
    if (other) throw inputError(`is the file of --${other} too. Give each its own.`);
    optionByPath.set(realpathSync(file), option);
  }
}

function beginningOf(file: string): string {
  const bytes = Buffer.alloc(BEGINNING_BYTES);
  const descriptor = openSync(file, 'r');
  try {
    return bytes.toString('utf8', 0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}
