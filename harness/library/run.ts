import * as z from 'zod';
import { run } from '../commands/run/run.js';
import { suiteInfo } from '../commands/run/suite-info.js';
import { checkRunnable } from '../commands/run/worlds.js';
import type { WorldName } from '../core/history/events.js';
import type { RunResult } from '../kinds/experiment/result.js';
import { policyOfRun } from '../storage/store/baselines.js';
import { checkResultsFolder } from '../storage/store/results-folder.js';
import { type Experiment, type LoadOptions, load } from './load.js';
import { ABORT_SIGNAL, BOOLEAN, readOptions, STRING } from './read-options.js';
import type { ExperimentSettings } from './settings.js';

export interface RunOptions extends LoadOptions {
  /** Default: `real`. */
  readonly world?: WorldName;
  /** Holds `baselines/` and `runs/`. Default: `results`. */
  readonly resultsDir?: string;
  readonly runner?: string;
  readonly requireBaseline?: boolean;
  /** As `requireBaseline`, and a varying metric that nothing gates on this runner fails the run too. */
  readonly strict?: boolean;
  /** Aborting ends the run, which then resolves as partial. */
  readonly signal?: AbortSignal;
}

export const RUN_OPTIONS = {
  world: z.enum(['real', 'simulated']).describe('"real" or "simulated"'),
  resultsDir: STRING,
  runner: STRING,
  requireBaseline: BOOLEAN,
  strict: BOOLEAN,
  signal: ABORT_SIGNAL,
} satisfies Record<Exclude<keyof RunOptions, keyof LoadOptions>, z.ZodType>;

/**
 * Runs and judges an experiment, as `exitdrill run` does. Takes what `loadExperiment` takes, or what it resolves to.
 * A failed run resolves too: check `verdict`, or call `assertPassed`.
 */
export async function runExperiment(
  source: ExperimentSettings | Experiment | string | URL,
  options: RunOptions = {},
): Promise<RunResult> {
  const { experiment, overrides } = load(source, options);
  const { world = 'real', resultsDir = 'results', signal, ...gating } = readOptions(options, RUN_OPTIONS);
  checkRunnable(world, experiment);
  checkResultsFolder(resultsDir);
  const suite = suiteInfo({ command: 'run', world, overrides, runner: gating.runner });
  const policy = policyOfRun(experiment, { ...gating, resultsDir });
  return (await run({ experiment, policy }, { world, resultsDir, signal, suite })).result;
}
