import { resolve } from 'node:path';
import { storeNotRun } from '../../commands/run/not-run.js';
import { filesOfShard, prepareSuite } from '../../commands/run/prepare-suite.js';
import { repeated } from '../../commands/run/suite.js';
import { commitOfCi, currentOrigin, labelOverrides, suiteInfo } from '../../commands/run/suite-info.js';
import { BadInputError, describeProblem } from '../../core/primitives/bad-input.js';
import { shortDigest } from '../../core/primitives/digest.js';
import { gap } from '../../judge/gap.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { orphanBaseline } from '../../kinds/experiment/strict.js';
import type { Shard } from '../../kinds/experiment/suite.js';
import { describeRun, describeRunBriefly } from '../../output/terminal/run.js';
import { describeSuite } from '../../output/terminal/suite.js';
import { summariseSuite } from '../../output/text/suite-summary.js';
import { sanitise } from '../../output/timeline/sanitise.js';
import { findExperimentFiles, LOCAL_DIR, nameOf } from '../../storage/files/catalog.js';
import { baselineNames } from '../../storage/store/baselines.js';
import { exitCodeOfSuite } from '../exit-codes.js';
import { nothingFound, readOverrides } from '../experiments.js';
import { type CommonOptions, worldOf } from '../options.js';
import { print, printJson, warn } from '../output.js';
import { checkWritable } from '../output-files.js';
import { printNoise } from '../print-noise.js';
import { documentOf, filesWanted, type PublishOptions, publish } from '../publish.js';
import { runWithProgress } from '../run-with-progress.js';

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
  const files = shard ? filesOfShard(all, shard) : all;
  if (files.length === 0) {
    const reason =
      all.length === 0
        ? 'there is no experiment under ./experiments'
        : `with ${all.length} in all, no experiment falls to this shard`;
    // Otherwise the files of an earlier night would stay, and be read as tonight's.
    checkWritable(filesWanted(options));
    await publish(summariseSuite([], { gaps: [gap(reason, 'nothing-ran')] }), options);
    return nothingFound(options.json, reason, all.length === 0 ? undefined : 'Use fewer shards.');
  }

  const overrides = readOverrides(options);
  const prepared = prepareSuite(files, { ...options, world, resultsDir, references, overrides });
  const { requests: runnable, notRunnable } = prepared;
  // If nothing can run and no shard or output file needs a record, bad input is just an error.
  const allBroken = runnable.length === 0 && notRunnable.every(({ verdict }) => verdict === 'error');
  const inputError =
    allBroken && !shard && filesWanted(options).length === 0
      ? new BadInputError(notRunnable.flatMap(({ problems }) => problems))
      : undefined;
  // In a pipeline, the error is stored first, so that a later `report` sees it.
  if (inputError && currentOrigin().pipeline === undefined) throw inputError;
  checkWritable(filesWanted(options));

  const requests = runnable.flatMap((request) => repeated(request, options.repeat));
  const names = all.map(nameOf).sort();
  const whole = references.length === 0 || references.some((each) => resolve(each) === resolve(LOCAL_DIR));
  const orphans = whole ? baselineNames(resultsDir).filter((name) => !names.includes(name)) : [];
  const suite = suiteInfo({
    command: 'run',
    world,
    planned: requests.length + notRunnable.length,
    plan: [
      ...runnable.map(({ experiment }) => ({ name: experiment.name, runs: options.repeat ?? 1 })),
      ...notRunnable.map(({ file }) => ({ name: nameOf(file), runs: 1 })),
    ],
    whole: whole || undefined,
    project: shortDigest(JSON.stringify(process.cwd())),
    orphans: orphans.length > 0 ? orphans : undefined,
    runner: options.runner,
    strict: options.strict,
    overrides: labelOverrides(
      overrides,
      runnable.map(({ experiment }) => experiment),
    ),
    shard: shard && { ...shard, experiments: all.length, digest: shortDigest(JSON.stringify(names)) },
  });
  const notRun = notRunnable.map((each) => storeNotRun(each, { world, resultsDir, suite }));
  if (inputError) throw inputError;
  for (const { problems } of notRunnable.filter(({ verdict }) => verdict === 'error')) {
    for (const problem of problems) warn(`error: ${sanitise(describeProblem(problem))}`);
  }
  const shown = new Set<Experiment>();
  const ran = await runWithProgress(requests, { ...options, suite }, signal, ({ experiment, history, result }) => {
    if (options.json) return undefined;
    if (shown.has(experiment) && result.verdict === 'pass') return describeRunBriefly(result);
    shown.add(experiment);
    return `\n${describeRun(experiment, history, result)}\n`;
  });

  const gaps = options.strict ? orphans.map(orphanBaseline) : [];
  if (ran.length < requests.length)
    gaps.unshift(gap(`it was interrupted after ${ran.length} of ${requests.length} runs`, 'interrupted'));
  const origin = { pipeline: suite.pipeline, commit: suite.commit };
  // Outside CI, whoever has just started the run knows its commit.
  const summary = summariseSuite([...ran, ...notRun], { gaps, origin: origin.pipeline || commitOfCi() ? origin : {} });
  if (options.json) printJson(documentOf({ ...summary, origin }));
  else if (summary.runs.length > 1 || notRun.length > 0 || gaps.length > 0) print(`\n${describeSuite(summary)}\n`);
  printNoise(ran, options);
  await publish(summary, options);
  return exitCodeOfSuite(summary, options.allowInconclusive);
}
