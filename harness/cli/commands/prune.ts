import { pluralise } from '../../core/primitives/format.js';
import { sanitise } from '../../output/timeline/sanitise.js';
import { runsInResultsDir } from '../../storage/store/find.js';
import { oldRuns, removeLeftovers, removeRun } from '../../storage/store/prune.js';
import { EXIT } from '../exit-codes.js';
import type { CommonOptions } from '../options.js';
import { print, printJson, warn } from '../output.js';

export function main(_: unknown, options: CommonOptions & { readonly keep: number }): number {
  removeLeftovers(options.results);
  const all = runsInResultsDir(options.results);
  for (const { unreadable, reason = '' } of all) if (unreadable) warn(`notice: ${sanitise(reason)}`);
  const old = oldRuns(all, options.keep);
  const removed = old.filter(removeRun).map(({ dir }) => dir);
  if (options.json) printJson({ verdict: 'pass', runs: [], removed });
  else print(`Removed ${pluralise(removed.length, 'run')}, and kept ${all.length - old.length}.`);
  return EXIT.pass;
}
