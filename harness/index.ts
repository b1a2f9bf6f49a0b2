/** The library: load an experiment, run it, get the result. */

import { readOverride } from './config/overrides.js';
import type { Experiment as Loaded } from './experiment/experiment.js';
import type { RunResult } from './experiment/result.js';
import { findExperimentFile } from './files/catalog.js';
import { readExperimentFile } from './files/read-experiment.js';
import type { WorldName } from './history/events.js';
import { run } from './run/run.js';
import { labelOverrides, suiteInfo } from './run/suite-info.js';
import { checkRunnable } from './run/worlds.js';
import { allGates } from './store/baselines.js';
import { checkResultsFolder } from './store/results-folder.js';

export type { KnownFinding as Finding, KnownMetrics as Metrics } from './experiment/names.js';
export type { RunResult } from './experiment/result.js';
export type { Verdict } from './judge/overall.js';
export { BadInputError } from './primitives/bad-input.js';

/** A checked experiment, to pass to `runExperiment`. */
export interface Experiment {
  readonly name: string;
  readonly description: string | undefined;
}

export interface LoadOptions {
  /** Overrides, as for `--set`: `['supervisor.stop.grace=500ms']`. */
  readonly set?: readonly string[];
}

export interface RunOptions {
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

const loaded = new WeakMap<Experiment, { readonly experiment: Loaded; readonly overrides?: readonly string[] }>();

/** Takes a name or a file, as `exitdrill run` does. Rejects with a `BadInputError`. */
export async function loadExperiment(nameOrFile: string, { set = [] }: LoadOptions = {}): Promise<Experiment> {
  const overrides = set.map((assignment) => readOverride(assignment));
  const experiment = readExperimentFile(findExperimentFile(nameOrFile), overrides);
  const handle = Object.freeze({ name: experiment.name, description: experiment.settings.description });
  loaded.set(handle, { experiment, overrides: labelOverrides(overrides) });
  return handle;
}

/** Runs and judges the experiment, as `exitdrill run` does. A failed run resolves too: check `verdict`. */
export async function runExperiment(handle: Experiment, options: RunOptions = {}): Promise<RunResult> {
  const { experiment, overrides } = loaded.get(handle) ?? {};
  if (!experiment) throw new TypeError('runExperiment takes what loadExperiment resolves to.');
  const { world = 'real', resultsDir = 'results', signal } = options;
  checkRunnable(world, experiment);
  checkResultsFolder(resultsDir);
  const suite = suiteInfo({ command: 'run', world, overrides, runner: options.runner });
  const gates = allGates(experiment, { ...options, resultsDir });
  return (await run({ experiment, gates }, { world, resultsDir, signal, suite })).result;
}
