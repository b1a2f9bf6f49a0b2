/** Tells apart the runs of CI jobs that differ in project folder (a monorepo) or in named runner (a matrix). */
import type { StoredRun } from './stored-run.js';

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
