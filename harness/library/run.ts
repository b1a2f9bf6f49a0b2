import { run } from '../commands/run/run.js';
import { suiteInfo } from '../commands/run/suite-info.js';
import { checkRunnable } from '../commands/run/worlds.js';
import type { RunResult } from '../kinds/experiment/result.js';
import { policyOfRun } from '../storage/store/baselines.js';
import { checkResultsFolder } from '../storage/store/results-folder.js';
import { RUN_OPTIONS, type RunOptions } from './experiment-options.js';
import { type Experiment, load } from './load.js';
import { readOptions } from './read-options.js';
import type { ExperimentSettings } from './settings.js';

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
