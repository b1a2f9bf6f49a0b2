import { diffOf } from '../../commands/run/diff.js';
import { rejudge } from '../../commands/run/rejudge.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { describeDiff } from '../../output/terminal/diff.js';
import { findRun } from '../../storage/store/find.js';
import { EXIT } from '../exit-codes.js';
import type { CommonOptions } from '../options.js';
import { print, printJson } from '../output.js';
import { printNoise } from '../print-noise.js';

export async function main([first, second, ...more]: string[], options: CommonOptions): Promise<number> {
  if (first === undefined || second === undefined || more.length > 0) {
    throw new BadInputError(
      'diff compares two runs. Give two folders, or the names of two experiments for their newest runs.',
    );
  }
  const a = await rejudge(findRun(first, options.results));
  const b = await rejudge(findRun(second, options.results));
  const diff = diffOf(a, b);
  if (options.json) printJson({ verdict: 'pass', runs: [a.result, b.result], diff });
  else print(`\n${describeDiff(a, b, diff)}\n`);
  printNoise([a.result, b.result], options);
  return EXIT.pass;
}
