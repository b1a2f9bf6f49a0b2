/** Tells apart the runs of CI jobs that differ in project folder (a monorepo) or in named runner (a matrix). */
import { dirname, isAbsolute } from 'node:path';
import { oldestFirst, type StoredRun } from './stored-run.js';

/**
 * Runs of the first release have no `folder` or `runner`, and an absolute `folder` changes when a project is moved.
 * Both take the folder of the newest run stored beside them, so that their series goes on.
 */
export function withJobsFilledIn(runs: readonly StoredRun[]): StoredRun[] {
  const withFolder = runs.filter(({ suite }) => suite?.folder).sort(oldestFirst);
  const newestFolders = new Map(withFolder.map(({ dir, suite }) => [dirname(dir), suite?.folder]));
  return runs.map((run) => {
    const { suite, gates, dir } = run;
    if (!suite) return run;
    const isReliable = suite.folder && (!isAbsolute(suite.folder) || suite.pipeline !== undefined);
    const folder = isReliable ? suite.folder : newestFolders.get(dirname(dir));
    const gatedOn = gates.baseline?.runner;
    return { ...run, suite: { ...suite, folder, runner: gatedOn?.named ? gatedOn.label : suite.runner } };
  });
}

/** Returns a function that labels a run with its folder and runner, each only if the judged runs differ in it. */
export function jobLabeller(judged: readonly StoredRun[]): (run: StoredRun) => StoredRun {
  const differing = (['folder', 'runner'] as const).filter(
    (key) => new Set(judged.flatMap(({ suite }) => (suite ? [suite[key]] : []))).size > 1,
  );
  return (run) => {
    const label = differing.flatMap((key) => (run.suite?.[key] ? `${key} ${run.suite[key]}` : [])).join(', ');
    return run.suite && label ? { ...run, suite: { ...run.suite, label } } : run;
  };
}
