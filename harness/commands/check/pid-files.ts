/** A drill's SIGKILL leaves the server's pid file, which would keep the server from starting for the next check. */

import { lstatSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { History } from '../../core/history/history.js';

const PID_FILE_NAME = /pid|lock/i;
const PATH_IN_TEXT = /[\w./-]*(?:pid|lock)[\w.-]*/gi;
const LONGEST_BYTES = 16;

/**
 * Looks in the working folder, and at the paths in the command and in the output of failed starts. Removes only a file
 * that was made since `sinceEpochMs`, and holds nothing but the id of a process that these runs started.
 */
export function removePidFiles(
  histories: readonly History[],
  command: readonly string[],
  folder: string,
  sinceEpochMs: number,
): void {
  const pids = new Set(
    histories.flatMap((history) => [
      ...history.generations.map(({ pid, pid1 }) => `${pid1 ? 1 : pid}`),
      ...history.all('child-started').map(({ pid }) => `${pid}`),
    ]),
  );
  const output = histories.flatMap((history) =>
    history.all('logged').flatMap(({ generation, line }) => (history.generations[generation - 1]?.upMs ? [] : line)),
  );
  const named = [...command, ...output].flatMap((text) => text.match(PATH_IN_TEXT) ?? []);
  // A path may end a sentence.
  const paths = [...readdirSync(folder), ...named.map((path) => path.replace(/\.+$/, ''))];
  for (const path of new Set(paths.filter((each) => PID_FILE_NAME.test(basename(each))))) {
    const file = resolve(folder, path);
    try {
      const stats = lstatSync(file);
      const isNew = stats.isFile() && stats.size <= LONGEST_BYTES && stats.birthtimeMs >= sinceEpochMs;
      if (isNew && pids.has(readFileSync(file, 'utf8').trim())) rmSync(file);
    } catch {
      // The text was no path, or the file is not ours to remove. The next check then names the file.
    }
  }
}
