import type { Run, RunRequest } from '../../commands/run/attempt.js';
import { labelOverrides, suiteInfo } from '../../commands/run/suite-info.js';
import { checkRunnable, worldFor } from '../../commands/run/worlds.js';
import { readGoals, readRange } from '../../commands/search/range.js';
import { LOAD_TIMES, MEMORY_LIMIT_KEY } from '../../commands/tune/memory-growth.js';
import { tune } from '../../commands/tune/tune.js';
import type { Override } from '../../core/config/overrides.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { firstCrash } from '../../output/terminal/exits.js';
import { heading, verdictLine } from '../../output/terminal/run.js';
import { blocks, colour, paragraph } from '../../output/terminal/style.js';
import { sanitise } from '../../output/timeline/sanitise.js';
import { findExperimentFile } from '../../storage/files/catalog.js';
import { readExperimentFile } from '../../storage/files/read-experiment.js';
import { exitCodeOf } from '../exit-codes.js';
import { readOverrides } from '../experiments.js';
import { type CommonOptions, worldOf } from '../options.js';
import { print, printJson } from '../output.js';
import { printNoise } from '../print-noise.js';
import { runWithProgress } from '../run-with-progress.js';

interface Options extends CommonOptions {
  readonly vary: string;
  readonly goal: readonly string[];
}

export async function main(reference: string, options: Options, signal: AbortSignal): Promise<number> {
  const file = findExperimentFile(reference);
  const range = readRange(options.vary);
  const fixed = readOverrides(options);
  const read = (...more: Override[]): Experiment => readExperimentFile(file, [...fixed, ...more]);
  const goals = readGoals(options.goal, read(range.override(range.low)).settings.expect);
  const experimentAt = (amount: number): Experiment => read(...goals, range.override(amount));
  const experiment = experimentAt(range.low);
  const world = worldFor(worldOf(options), experiment);
  for (const each of [experiment, experimentAt(range.high)]) checkRunnable(world, each);

  const goal = sanitise(options.goal.join(' and '));
  if (!options.json)
    print(`\n${heading({ ...experiment, world })}\nThe smallest ${sanitise(range.key)} with ${goal}:\n`);
  const suite = suiteInfo({ command: 'tune', overrides: labelOverrides(fixed, [experiment]) });
  const run = async (request: RunRequest): Promise<Run | undefined> => {
    let finished: Run | undefined;
    await runWithProgress([request], { ...options, suite }, signal, (each) => {
      finished = each;
      return each.policy.expectations ? describeTrial(each) : describeLonger(each);
    });
    return finished;
  };
  const tuning = await tune({ range, world, repeat: options.repeat, experimentAt, run });

  if (options.json) printJson(tuning);
  else if (tuning.value === null) print(`\n${blocks(firstCrash(tuning.runs), verdictLine(tuning))}\n`);
  else print(`\n  ${colour.bold(`${sanitise(range.key)}: ${tuning.value}`)}\n${paragraph(tuning.certainty ?? '')}\n`);
  printNoise(tuning.runs, options);
  return exitCodeOf([tuning]);
}

function describeLonger({ result: { values = {}, metrics } }: Run): string {
  const outcome = metrics.memoryKills ? colour.red('went over it') : colour.green('stayed under it');
  return `  ${(values[MEMORY_LIMIT_KEY] ?? '').padStart(9)}  ${outcome}  ${colour.dim(`under ${LOAD_TIMES} times the load`)}`;
}

function describeTrial({ result: { values = {}, verdict, reason = '' } }: Run): string {
  const outcome =
    verdict === 'pass'
      ? colour.green('met')
      : `${colour.red(verdict === 'fail' ? 'missed' : verdict)}  ${colour.dim(sanitise(reason))}`;
  return `  ${Object.values(values).join().padStart(9)}  ${outcome}`;
}
