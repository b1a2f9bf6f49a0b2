import { rmSync } from 'node:fs';
import { ownRuns } from '../archive/find.js';
import { oldRuns } from '../archive/prune.js';
import { counted } from '../judge/wording.js';
import { EXIT } from './exit-codes.js';
import type { CommonOptions } from './options.js';
import { print, printJson } from './output.js';

export function main(_: unknown, options: CommonOptions & { readonly keep: number }): number {
  const all = ownRuns(options.results);
  const removed = oldRuns(all, options.keep).map(({ dir }) => dir);
  for (const dir of removed) rmSync(dir, { recursive: true, force: true });
  if (options.json) printJson({ verdict: 'pass', runs: [], removed });
  else print(`Removed ${counted(removed.length, 'run')}, and kept ${all.length - removed.length}.`);
  return EXIT.pass;
}
