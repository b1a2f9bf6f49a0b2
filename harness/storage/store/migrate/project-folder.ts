import { dirname, isAbsolute } from 'node:path';
import { oldestFirst, type StoredRun } from '../stored-run.js';

/**
 * Runs of the first release have no `folder`, and an absolute `folder` changes when a project is moved.
 * Both take the folder of the newest run stored beside them, so that their series goes on.
 */
export function migrateProjectFolders(runs: readonly StoredRun[]): StoredRun[] {
  const withFolder = runs.filter(({ suite }) => suite?.folder).sort(oldestFirst);
  const newestFolders = new Map(withFolder.map(({ dir, suite }) => [dirname(dir), suite?.folder]));
  return runs.map((run) => {
    const { suite, dir } = run;
    if (!suite || (suite.folder && (!isAbsolute(suite.folder) || suite.pipeline !== undefined))) return run;
    return { ...run, suite: { ...suite, folder: newestFolders.get(dirname(dir)) } };
  });
}
