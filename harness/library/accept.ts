import { type Acceptance, runAndAccept } from '../commands/run/accept.js';
import { runSuite } from '../commands/run/suite.js';
import { suiteInfo } from '../commands/run/suite-info.js';
import { BadInputError } from '../core/primitives/bad-input.js';
import type { RunResult } from '../kinds/experiment/result.js';
import { checkResultsFolder } from '../storage/store/results-folder.js';
import { ACCEPT_OPTIONS, type AcceptOptions } from './experiment-options.js';
import { type Experiment, load } from './load.js';
import { optionProblem, readOptions } from './read-options.js';
import type { ExperimentSettings } from './settings.js';

/** One entry of `baselines` in the document of `exitdrill accept --json`, and its runs. */
export interface AcceptResult extends Acceptance {
  readonly runs: readonly RunResult[];
}

/**
 * Runs an experiment and records its baseline, as `exitdrill accept` does. Takes what `runExperiment` takes. Unless the
 * verdict is `pass`, nothing was written.
 */
export async function acceptExperiment(
  source: ExperimentSettings | Experiment | string | URL,
  options: AcceptOptions = {},
): Promise<AcceptResult> {
  const { experiment, overrides, options: loaded } = load(source, options);
  const { world = 'real', resultsDir = 'results', runner, repeat = 1, signal } = readOptions(options, ACCEPT_OPTIONS);
  if (experiment.file === undefined && loaded.name === undefined)
    throw new BadInputError(optionProblem('name', 'is missing. Give the object a name of its own, for its baseline.'));
  if (experiment.file !== undefined && overrides)
    throw new BadInputError(
      optionProblem('set', "would make the file's baseline from other settings. Include the file in an object."),
    );
  checkResultsFolder(resultsDir, ['baselines']);

  const plan = [{ name: experiment.name, runs: repeat }];
  const suite = suiteInfo({ command: 'accept', world, runner, plan, planned: repeat });
  const { acceptance, runs } = await runAndAccept(experiment, repeat, { resultsDir, runner }, (requests) =>
    runSuite(requests, { world, resultsDir, signal, suite, parallel: 1 }),
  );
  return { ...acceptance, runs };
}
