import { repeated } from '../../commands/run/suite.js';
import { labelOverrides, suiteInfo } from '../../commands/run/suite-info.js';
import { grid, shownValues } from '../../commands/search/sweep.js';
import { overall } from '../../judge/verdict.js';
import { describeSweep } from '../../output/terminal/sweep.js';
import { findExperimentFile } from '../../storage/files/catalog.js';
import { readExperimentFile } from '../../storage/files/read-experiment.js';
import { exitCodeOf } from '../exit-codes.js';
import { readOverrides } from '../experiments.js';
import type { CommonOptions } from '../options.js';
import { print, printJson } from '../output.js';
import { printNoise } from '../print-noise.js';
import { runWithProgress } from '../run-with-progress.js';

interface Options extends CommonOptions {
  readonly vary: readonly string[];
}

export async function main(reference: string, options: Options, signal: AbortSignal): Promise<number> {
  const file = findExperimentFile(reference);
  const fixed = readOverrides(options);
  const points = grid(options.vary);
  const requests = points.flatMap((point) => {
    const experiment = readExperimentFile(file, [...fixed, ...point.overrides]);
    const values = shownValues(experiment, point, points);
    return repeated({ experiment, policy: { expectations: false }, values }, options.repeat);
  });

  const suite = suiteInfo({
    command: 'sweep',
    planned: requests.length,
    overrides: labelOverrides(
      fixed,
      requests.map(({ experiment }) => experiment),
    ),
  });
  const rows = await runWithProgress(requests, { ...options, suite }, signal);
  if (options.json) printJson({ ...overall(rows), runs: rows });
  else print(`\n${describeSweep(rows)}\n`);
  printNoise(rows, options);
  return exitCodeOf(rows);
}
