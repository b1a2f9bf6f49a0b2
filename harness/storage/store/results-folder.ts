import { accessSync, constants, statSync } from 'node:fs';
import { join } from 'node:path';
import { BadInputError } from '../../core/primitives/bad-input.js';

/** Throws if the results folder cannot be used. A folder that does not exist yet is created later. */
export function checkResultsFolder(resultsDir: string, written: readonly ('runs' | 'baselines')[] = []): void {
  const check = (dir: string, mode: number): boolean => {
    let cause = 'is not a folder';
    try {
      if (statSync(dir).isDirectory()) {
        accessSync(dir, mode);
        return true;
      }
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'ENOENT') return false;
      cause = `cannot be used (${code})`;
    }
    throw new BadInputError({ place: { source: '--results' }, message: `${dir} ${cause}. Name a writable folder.` });
  };
  const { R_OK, W_OK, X_OK } = constants;
  check(resultsDir, X_OK);
  for (const part of ['runs', 'baselines'] as const) {
    const writes = written.includes(part);
    if (!check(join(resultsDir, part), R_OK | X_OK | (writes ? W_OK : 0)) && writes) check(resultsDir, W_OK);
  }
}
