/** Sorts a suite's files into runnable and not runnable, so that one broken experiment stops no other. */

import { resolve } from 'node:path';
import type { Override } from '../../core/config/overrides.js';
import type { WorldName } from '../../core/history/events.js';
import { BadInputError, type Problem } from '../../core/primitives/bad-input.js';
import type { Shard } from '../../kinds/experiment/suite.js';
import { nameOf } from '../../storage/files/catalog.js';
import { readExperimentFile } from '../../storage/files/read-experiment.js';
import { type BaselineOptions, policyOfRun } from '../../storage/store/baselines.js';
import { MissingProgramError } from '../../worlds/real/missing-program.js';
import { NotSimulatedError } from '../../worlds/simulated/unsupported.js';
import type { RunRequest } from './attempt.js';
import { checkRunnable } from './worlds.js';

/** An experiment that is broken, or that cannot run on this machine or in this world. */
export interface NotRunnable {
  readonly file: string;
  readonly verdict: 'error' | 'skipped';
  readonly reasonCode: 'bad-input' | 'missing-program' | 'not-simulated';
  readonly problems: readonly Problem[];
}

export interface PrepareOptions extends BaselineOptions {
  readonly world: WorldName;
  readonly overrides: readonly Override[];
  /** What the user typed. An experiment named here is an error, not a skip, if it has no simulation. */
  readonly references: readonly string[];
  readonly shard?: Shard;
}

export function prepareSuite(
  files: readonly string[],
  options: PrepareOptions,
): { requests: RunRequest[]; notRunnable: NotRunnable[] } {
  const requests: RunRequest[] = [];
  const refused: [file: string, error: BadInputError][] = [];
  for (const file of files) {
    try {
      const experiment = readExperimentFile(file, options.overrides);
      checkRunnable(options.world, experiment);
      requests.push({ experiment, policy: policyOfRun(experiment, options) });
    } catch (error) {
      if (!(error instanceof BadInputError)) throw error;
      refused.push([file, error]);
    }
  }

  const isNamed = (file: string): boolean =>
    options.references.some((reference) => reference === nameOf(file) || resolve(reference) === file);
  const hasOthers = requests.length > 0 || options.shard !== undefined;
  const notRunnable = refused.map(([file, error]): NotRunnable => {
    const { problems } = error;
    if (error instanceof MissingProgramError)
      return { file, verdict: 'skipped', reasonCode: 'missing-program', problems };
    return error instanceof NotSimulatedError && hasOthers && !isNamed(file)
      ? { file, verdict: 'skipped', reasonCode: 'not-simulated', problems }
      : { file, verdict: 'error', reasonCode: 'bad-input', problems };
  });
  return { requests, notRunnable };
}

/** Round-robin by name, so shards differ in size by one at most, and are the same on every machine. */
export function filesOfShard(files: readonly string[], { index, of }: Shard): string[] {
  return files
    .toSorted((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1))
    .filter((_, position) => position % of === index - 1);
}
