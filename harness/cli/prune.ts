import { ownRuns } from '../archive/find.js';
import { oldRuns, removeRun } from '../archive/prune.js';
import { counted } from '../judge/wording.js';
import { EXIT } from './exit-codes.js';
import type { CommonOptions } from './options.js';
import { print, printJson } from './output.js';

export function main(_: unknown, options: CommonOptions & { readonly keep: number }): number {
  const all = ownRuns(options.results);
  const old = oldRuns(all, options.keep);
  const removed = old.map(({ dir }) => dir).filter(removeRun);
  if (options.json) printJson({ verdict: 'pass', runs: [], removed });
  else print(`Removed ${counted(removed.length, 'run')}, and kept ${all.length - old.length}.`);
  return EXIT.pass;
}
