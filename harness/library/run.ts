import { run } from '../commands/run/run.js';
import { suiteInfo } from '../commands/run/suite-info.js';
import { checkRunnable } from '../commands/run/worlds.js';
import type { WorldName } from '../core/history/events.js';
import type { RunResult } from '../kinds/experiment/result.js';
import { policyOfRun } from '../storage/store/baselines.js';
import { checkResultsFolder } from '../storage/store/results-folder.js';
import { type Experiment, type LoadOptions, load } from './load.js';
import { ABORT_SIGNAL, BOOLEAN, type OptionTypes, readOptions, STRING } from './option-types.js';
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

type OwnOptions = Omit<RunOptions, keyof LoadOptions>;

const RUN_OPTIONS: OptionTypes<OwnOptions> = {
  world: { wanted: '"real" or "simulated"', fits: (world) => world === 'real' || world === 'simulated' },
  resultsDir: STRING,
  runner: STRING,
  requireBaseline: BOOLEAN,
  strict: BOOLEAN,
  signal: ABORT_SIGNAL,
};

/**
 * Runs and judges an experiment, as `exitdrill run` does. Takes what `loadExperiment` takes, or what it resolves to.
 * A failed run resolves too: check `verdict`, or call `assertPassed`.
 */
export async function runExperiment(
  source: ExperimentSettings | Experiment | string | URL,
  options: RunOptions = {},
): Promise<RunResult> {
  const { experiment, overrides } = load(source, options);
  const { world = 'real', resultsDir = 'results', signal, ...gating } = readOptions<OwnOptions>(options, RUN_OPTIONS);
  checkRunnable(world, experiment);
  checkResultsFolder(resultsDir);
  const suite = suiteInfo({ command: 'run', world, overrides, runner: gating.runner });
  const policy = policyOfRun(experiment, { ...gating, resultsDir });
  return (await run({ experiment, policy }, { world, resultsDir, signal, suite })).result;
}
