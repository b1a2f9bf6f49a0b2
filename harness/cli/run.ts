import { resolve } from 'node:path';
import { BadInputError, describeProblem } from '../experiment/bad-input.js';
import { findExperimentFiles, LOCAL_DIR, nameOf } from '../experiment/catalog.js';
import type { Experiment } from '../experiment/experiment.js';
import { gap } from '../judge/gap.js';
import { orphanBaseline } from '../judge/strict.js';
import type { Shard } from '../judge/suite.js';
import { plain } from '../report/plain-text.js';
import { reviewOf } from '../report/review.js';
import { describeRun, describeRunBriefly } from '../report/terminal/run.js';
import { describeSuite } from '../report/terminal/suite.js';
import { baselineNames } from '../run/baselines.js';
import { lineUp, shareOf } from '../run/line-up.js';
import { commitOfCi, currentOrigin, digestOf, labelOverrides, labelSuite } from '../run/suite-label.js';
import { storeUnfit } from '../run/unfit.js';
import { exitCodeOfReview } from './exit-codes.js';
import { nothingFound, readOverrides } from './experiments.js';
import { type CommonOptions, worldOf } from './options.js';
import { print, printJson, warn } from './output.js';
import { checkWritable, documentOf, filesWanted, type PublishOptions, publish } from './publish.js';
import { repeated, runWithProgress } from './running.js';

interface Options extends CommonOptions, PublishOptions {
  readonly shard?: Shard;
  readonly requireBaseline?: boolean;
  readonly strict?: true;
  readonly allowInconclusive?: boolean;
}

export async function main(references: string[], options: Options, signal: AbortSignal): Promise<number> {
  const { shard, results: resultsDir } = options;
  const world = worldOf(options);
  const all = findExperimentFiles(references);
  const files = shard ? shareOf(all, shard) : all;
  if (files.length === 0) {
    const reason =
      all.length === 0
        ? 'there is no experiment under ./experiments'
        : `with ${all.length} in all, no experiment falls to this shard`;
    // Otherwise the files of an earlier night would stay, and be read as tonight's.
    checkWritable(filesWanted(options));
    await publish(reviewOf([], { gaps: [gap(reason, 'nothing-ran')] }), options);
    return nothingFound(options.json, reason, all.length === 0 ? undefined : 'Use fewer shards.');
  }

  const overrides = readOverrides(options);
  const { jobs: fit, unfit } = lineUp(files, {
    ...options,
    world,
    resultsDir,
    references,
    overrides,
  });
  // With nothing to run and nobody waiting for a record, bad input is only refused.
  const allBroken = fit.length === 0 && unfit.every(({ verdict }) => verdict === 'error');
  const refusal =
    allBroken && !shard && filesWanted(options).length === 0
      ? new BadInputError(unfit.flatMap(({ problems }) => problems))
      : undefined;
  // In a pipeline, a later `report` must learn of it, so it is stored first.
  if (refusal && currentOrigin().pipeline === undefined) throw refusal;
  checkWritable(filesWanted(options));

  const jobs = fit.flatMap((job) => repeated(job, options.repeat));
  const names = all.map(nameOf).sort();
  const whole = references.length === 0 || references.some((each) => resolve(each) === resolve(LOCAL_DIR));
  const orphans = whole ? baselineNames(resultsDir).filter((name) => !names.includes(name)) : [];
  const suite = labelSuite({
    command: 'run',
    world,
    planned: jobs.length + unfit.length,
    plan: [
      ...fit.map(({ experiment }) => ({ name: experiment.name, runs: options.repeat ?? 1 })),
      ...unfit.map(({ file }) => ({ name: nameOf(file), runs: 1 })),
    ],
    whole: whole || undefined,
    project: digestOf(process.cwd()),
    orphans: orphans.length > 0 ? orphans : undefined,
    strict: options.strict,
    overrides: labelOverrides(overrides),
    shard: shard && { ...shard, experiments: all.length, digest: digestOf(names) },
  });
  const unrun = unfit.map((each) => storeUnfit(each, { world, resultsDir, suite }));
  if (refusal) throw refusal;
  for (const { problems } of unfit.filter(({ verdict }) => verdict === 'error')) {
    for (const problem of problems) warn(`error: ${plain(describeProblem(problem))}`);
  }
  const shown = new Set<Experiment>();
  const ran = await runWithProgress(jobs, { ...options, suite }, signal, ({ experiment, ledger, result }) => {
    if (options.json) return undefined;
    if (shown.has(experiment) && result.verdict === 'pass') return describeRunBriefly(result);
    shown.add(experiment);
    return `\n${describeRun(experiment, ledger, result)}\n`;
  });

  const gaps = [
    ...(ran.length < jobs.length
      ? [gap(`it was interrupted after ${ran.length} of ${jobs.length} runs`, 'interrupted')]
      : []),
    ...(options.strict ? orphans.map(orphanBaseline) : []),
  ];
  const origin = { pipeline: suite.pipeline, commit: suite.commit };
  // Outside CI, whoever has just started the run knows its commit.
  const review = reviewOf([...ran, ...unrun], { gaps, origin: origin.pipeline || commitOfCi() ? origin : {} });
  if (options.json) printJson(documentOf({ ...review, origin }));
  else if (review.runs.length > 1 || unrun.length > 0 || gaps.length > 0) print(`\n${describeSuite(review)}\n`);
  await publish(review, options);
  return exitCodeOfReview(review, options.allowInconclusive);
}
