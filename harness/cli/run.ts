import { BadInputError, describeProblem } from '../experiment/bad-input.js';
import { findExperimentFiles } from '../experiment/catalog.js';
import type { Experiment } from '../experiment/experiment.js';
import type { Shard } from '../judge/suite.js';
import { plain } from '../report/plain-text.js';
import { reviewOf } from '../report/review.js';
import { describeRun, describeRunBriefly } from '../report/terminal/run.js';
import { describeSuite } from '../report/terminal/suite.js';
import { lineUp, shareOf } from '../run/line-up.js';
import { labelSuite } from '../run/suite-label.js';
import { storeUnfit } from '../run/unfit.js';
import { exitCodeOf } from './exit-codes.js';
import { nothingFound, readOverrides } from './experiments.js';
import { type CommonOptions, worldOf } from './options.js';
import { print, printJson, warn } from './output.js';
import { checkWritable, filesWanted, type PublishOptions, publish } from './publish.js';
import { repeated, runWithProgress } from './running.js';

interface Options extends CommonOptions, PublishOptions {
  readonly shard?: Shard;
  readonly requireBaseline?: boolean;
  readonly allowInconclusive?: boolean;
}

export async function main(references: string[], options: Options, signal: AbortSignal): Promise<number> {
  const { shard, results: resultsDir } = options;
  const world = worldOf(options);
  const all = findExperimentFiles(references);
  const files = shard ? shareOf(all, shard) : all;
  if (all.length === 0) return nothingFound(options.json);
  if (files.length === 0)
    return nothingFound(
      options.json,
      `with ${all.length} in all, no experiment falls to this shard`,
      'Use fewer shards.',
    );

  const { jobs: fit, unfit } = lineUp(files, {
    ...options,
    world,
    resultsDir,
    references,
    overrides: readOverrides(options),
  });
  // With nothing to run and nobody waiting for a record, bad input is only refused.
  const allBroken = fit.length === 0 && unfit.every(({ verdict }) => verdict === 'error');
  if (allBroken && !shard && filesWanted(options).length === 0)
    throw new BadInputError(unfit.flatMap(({ problems }) => problems));
  checkWritable(filesWanted(options));
  for (const { problems } of unfit.filter(({ verdict }) => verdict === 'error')) {
    for (const problem of problems) warn(`error: ${plain(describeProblem(problem))}`);
  }

  const jobs = fit.flatMap((job) => repeated(job, options.repeat));
  const suite = labelSuite({
    command: 'run',
    world,
    planned: jobs.length + unfit.length,
    shard: shard && { ...shard, experiments: all.length },
  });
  const unrun = unfit.map((each) => storeUnfit(each, { world, resultsDir, suite }));
  const shown = new Set<Experiment>();
  const ran = await runWithProgress(jobs, { ...options, suite }, signal, ({ experiment, ledger, result }) => {
    if (options.json) return undefined;
    if (shown.has(experiment) && result.verdict === 'pass') return describeRunBriefly(result);
    shown.add(experiment);
    return `\n${describeRun(experiment, ledger, result)}\n`;
  });

  const review = reviewOf(
    [...ran, ...unrun],
    ran.length < jobs.length ? [`it was interrupted after ${ran.length} of ${jobs.length} runs`] : [],
  );
  if (options.json) printJson({ verdict: review.verdict, runs: review.runs });
  else if (review.runs.length > 1 || unrun.length > 0) print(`\n${describeSuite(review)}\n`);
  await publish(review, options);
  return exitCodeOf(review.runs, options.allowInconclusive);
}
