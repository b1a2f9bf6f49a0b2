import type { HuntStage } from '../../commands/hunt/hunt.js';
import { runHunt } from '../../commands/hunt/run-hunt.js';
import { labelOverrides, suiteInfo } from '../../commands/run/suite-info.js';
import { readGoals } from '../../commands/search/range.js';
import { readOverride } from '../../core/config/overrides.js';
import { parseOrThrow } from '../../core/config/problems.js';
import { positiveDuration } from '../../core/config/scalars.js';
import { ms } from '../../core/primitives/amounts.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import type { Shard } from '../../kinds/experiment/suite.js';
import { describeHunt } from '../../output/terminal/hunt.js';
import { Progress } from '../../output/terminal/progress.js';
import { heading } from '../../output/terminal/run.js';
import { colour } from '../../output/terminal/style.js';
import { findExperimentFile } from '../../storage/files/catalog.js';
import { readExperimentFile } from '../../storage/files/read-experiment.js';
import { saveCounterexample } from '../../storage/files/save-counterexample.js';
import { prepareToSave } from '../../storage/files/write-experiment.js';
import { exitCodeOf } from '../exit-codes.js';
import { readOverrides } from '../experiments.js';
import type { CommonOptions } from '../options.js';
import { worldOf } from '../options.js';
import { print, printJson } from '../output.js';
import { printNoise } from '../print-noise.js';

interface Options extends CommonOptions {
  readonly goal?: readonly string[];
  readonly faults?: readonly string[];
  readonly budget: string;
  readonly seed: number;
  readonly shard?: Shard;
  readonly save?: string;
  readonly steps?: boolean;
}

const STAGES: Readonly<Record<HuntStage, string>> = {
  control: 'Checking the goal with no fault',
  recording: 'Recording the steps, twice',
  steps: 'Trying every step',
  searching: 'Searching by timing',
  shrinking: 'A run missed the goal. Looking for the fewest faults that do that',
  repeating: 'Counting how often it fails',
};

export async function main(reference: string, options: Options, signal: AbortSignal): Promise<number> {
  const { seed, shard, save, json } = options;
  const file = findExperimentFile(reference);
  const overrides = readOverrides(options);
  const goals = options.goal
    ? readGoals(options.goal, readExperimentFile(file, overrides).settings.expect)
    : [readOverride('sim.expect=')];
  const experiment = readExperimentFile(file, [...overrides, ...goals]);
  const budgetMs = readBudget(options.budget);
  if (save !== undefined) checkSaveFile(save);

  const world = worldOf(options);
  const progress = new Progress(process.stderr);
  let runs = 0;
  const hunted = await runHunt(experiment, {
    world,
    seed,
    shard,
    budgetMs,
    stepsOnly: options.steps,
    signal,
    faults: (options.faults ?? []).flatMap((words) => words.split(',')).map((word) => word.trim()),
    resultsDir: options.results,
    suite: suiteInfo({ command: 'hunt', overrides: labelOverrides(overrides, [experiment]) }),
    onRun: () => progress.follow(`run ${++runs}`),
    onStage(stage) {
      progress.clear();
      if (runs === 0 && !json) print(`\n${heading({ ...experiment, world })}`);
      if (!json) print(colour.dim(`  ${STAGES[stage]}…`));
    },
  }).finally(() => progress.close());

  const { run, ...outcome } = hunted;
  const { counterexample } = hunted.hunt;
  const saved = counterexample && run ? save : undefined;
  if (saved && counterexample && run) saveCounterexample(saved, file, run.experiment, counterexample, overrides);
  if (json) printJson({ ...outcome, saved: saved ?? null, runs: run ? [{ ...run.result, hunt: undefined }] : [] });
  else print(`\n${describeHunt(hunted, saved)}\n`);
  printNoise(run ? [run.result] : [], options);
  return exitCodeOf([hunted]);
}

function readBudget(text: string): number {
  const source = { value: text, placeOf: () => ({ source: '--budget' }) };
  return ms(parseOrThrow(source, positiveDuration, text));
}

function checkSaveFile(file: string): void {
  if (!/\.ya?ml$/i.test(file))
    throw new BadInputError({
      place: { source: '--save' },
      message: `${file} is not a .yaml file. Write experiments/found.yaml, for example.`,
    });
  prepareToSave([file]);
}
