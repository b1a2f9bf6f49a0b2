import type { Run, RunRequest } from '../../commands/run/attempt.js';
import { storeResult } from '../../commands/run/attempt.js';
import { labelOverrides, suiteInfo } from '../../commands/run/suite-info.js';
import { checkRunnable, worldFor } from '../../commands/run/worlds.js';
import {
  growthUnderLongerLoad,
  growthWithinRun,
  LOAD_TIMES,
  MEMORY_LIMIT_KEY,
  withHeadroom,
  withLongerLoad,
} from '../../commands/search/memory-growth.js';
import { readGoals, readRange } from '../../commands/search/range.js';
import { type TuningRuns, tune } from '../../commands/search/tune.js';
import { gap } from '../../judge/gap.js';
import { heading, verdictLine } from '../../output/terminal/run.js';
import { colour, paragraph } from '../../output/terminal/style.js';
import { sanitise } from '../../output/timeline/sanitise.js';
import { findExperimentFile } from '../../storage/files/catalog.js';
import { readExperimentFile } from '../../storage/files/read-experiment.js';
import { exitCodeOf } from '../exit-codes.js';
import { readOverrides } from '../experiments.js';
import { type CommonOptions, worldOf } from '../options.js';
import { print, printJson } from '../output.js';
import { runWithProgress } from '../run-with-progress.js';

interface Options extends CommonOptions {
  readonly vary: string;
  readonly goal: readonly string[];
}

export async function main(reference: string, options: Options, signal: AbortSignal): Promise<number> {
  const file = findExperimentFile(reference);
  const range = readRange(options.vary);
  const fixed = readOverrides(options);
  const overrides = [
    ...fixed,
    ...readGoals(options.goal, readExperimentFile(file, [...fixed, range.override(range.low)]).settings.expect),
  ];
  const requestAt = (amount: number): RunRequest => ({
    experiment: readExperimentFile(file, [...overrides, range.override(amount)]),
    policy: { expectations: true, errors: true },
    values: { [range.key]: range.write(amount) },
  });
  const { experiment } = requestAt(range.low);
  const world = worldFor(worldOf(options), experiment);
  for (const each of [experiment, requestAt(range.high).experiment]) checkRunnable(world, each);

  const goal = sanitise(options.goal.join(' and '));
  if (!options.json)
    print(`\n${heading({ ...experiment, world })}\nThe smallest ${sanitise(range.key)} with ${goal}:\n`);
  const suite = suiteInfo({ command: 'tune', overrides: labelOverrides(fixed, [experiment]) });
  let last: Run | undefined;
  const lastAt = new Map<number, Run>();
  const runOnce = async (request: RunRequest, describe: (run: Run) => string): Promise<Run | undefined> => {
    const [result] = await runWithProgress([request], { ...options, suite }, signal, (run) => {
      last = run;
      return describe(run);
    });
    return result && last;
  };
  const tryAt: TuningRuns['tryAt'] = async (amount) => {
    const run = await runOnce(requestAt(amount), describeTrial);
    if (run) lastAt.set(amount, run);
    return run?.result;
  };
  const lookForGrowth: TuningRuns['examine'] = async (amount) => {
    const { history, result } = lastAt.get(amount) as Run;
    const looser = withHeadroom(amount);
    const longer = withLongerLoad(requestAt(looser).experiment);
    if (!longer) return { objection: growthWithinRun(history) };
    const values = { [range.key]: range.write(looser), load: `${LOAD_TIMES} times` };
    const run = (await runOnce({ experiment: longer, policy: { expectations: false }, values }, describeLonger))
      ?.result;
    return {
      run,
      objection: run
        ? growthUnderLongerLoad(result, run, range.write(looser))
        : gap('it was interrupted', 'interrupted'),
    };
  };
  const examine = range.key === MEMORY_LIMIT_KEY ? lookForGrowth : undefined;
  const tuning = await tune(range, world, options.repeat, { tryAt, examine });

  const { runs: _, highestMiss: __, ...answer } = tuning;
  if (last) storeResult(last, { tuning: answer });
  if (options.json) printJson(tuning);
  else if (tuning.value === null) print(`\n${verdictLine(tuning)}\n`);
  else print(`\n  ${colour.bold(`${sanitise(range.key)}: ${tuning.value}`)}\n${paragraph(tuning.certainty ?? '')}\n`);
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
