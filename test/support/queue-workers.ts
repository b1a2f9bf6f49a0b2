import { join } from 'node:path';
import { ROOT } from './cli.js';
import { check } from './recorded.js';

export const ITEM_DRILLS = 'stop-mid-item,stop-at-fetch,fail-while-stopping,crash-mid-item,freeze-mid-item';

export const experimentFile = (name) => join(ROOT, 'fixtures/workers', `${name}.yaml`);

/** `shown` has each finding with its drill, and `verdicts` the drills that ran, by name. */
export async function checkWorker(dir, name, drills, ...options) {
  const summary = await check(dir, ['--experiment', experimentFile(name), '--only', drills, ...options], []);
  const shown = summary.findings.map(({ code, drill }) => `${code} in ${drill}`).sort();
  return { ...summary, shown, verdicts: summary.runs.map(({ verdict }) => verdict).join(' ') };
}

/** A test of what all the drills about items find in a real queue. */
export const findsInQueue =
  (name, shown, verdicts, ...options) =>
  async (t) => {
    const summary = await checkWorker(t.testdir(), name, ITEM_DRILLS, ...options);
    t.same([summary.shown, summary.verdicts], [shown, verdicts]);
  };

export const isCleanWhenMended = (name) => findsInQueue(name, [], 'pass pass pass pass pass pass', '--env', 'MENDED=1');
