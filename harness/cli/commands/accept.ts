import { type Acceptance, runAndAccept } from '../../commands/run/accept.js';
import { prepareSuite } from '../../commands/run/prepare-suite.js';
import { suiteInfo } from '../../commands/run/suite-info.js';
import { worldFor } from '../../commands/run/worlds.js';
import { BadInputError, describeProblem } from '../../core/primitives/bad-input.js';
import { INTERRUPTED } from '../../judge/gap.js';
import { overall } from '../../judge/verdict.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { describeAcceptance } from '../../output/terminal/acceptance.js';
import { describeExits } from '../../output/terminal/exits.js';
import { noticeLines } from '../../output/terminal/run.js';
import { sanitise } from '../../output/timeline/sanitise.js';
import { findExperimentFiles } from '../../storage/files/catalog.js';
import { exitCodeOf } from '../exit-codes.js';
import { nothingFound } from '../experiments.js';
import { type CommonOptions, worldOf } from '../options.js';
import { print, printJson, warn } from '../output.js';
import { printNoise } from '../print-noise.js';
import { runWithProgress } from '../run-with-progress.js';

/** `onMiss` is told of a run that missed its experiment's `expect`. */
export async function main(
  references: string[],
  options: CommonOptions,
  signal: AbortSignal,
  onMiss?: (experiment: Experiment, run: RunResult) => void,
): Promise<number> {
  const files = findExperimentFiles(references);
  if (files.length === 0) return nothingFound(options.json);
  const { results: resultsDir, runner, repeat = 1 } = options;
  const world = worldOf(options);
  const { requests: runnable, notRunnable } = prepareSuite(files, { world, resultsDir, references, overrides: [] });
  const problems = notRunnable.flatMap(({ verdict, problems }) => (verdict === 'error' ? problems : []));
  if (problems.length > 0) throw new BadInputError(problems);
  for (const problem of notRunnable.flatMap((skipped) => skipped.problems))
    warn(`skipped: ${sanitise(describeProblem(problem))}`);

  const plan = runnable.map(({ experiment }) => ({ name: experiment.name, runs: repeat }));
  const suite = suiteInfo({ command: 'accept', world, runner, plan, planned: runnable.length * repeat });
  const runs: RunResult[] = [];
  const baselines: Acceptance[] = [];
  for (const { experiment } of runnable) {
    if (signal.aborted) break;
    const { acceptance, runs: results } = await runAndAccept(experiment, repeat, { resultsDir, runner }, (requests) =>
      runWithProgress(requests, { ...options, suite }, signal),
    );
    runs.push(...results);
    baselines.push(acceptance);
    const lines = describeAcceptance(acceptance, { ...experiment, world: worldFor(world, experiment) });
    const last: Partial<RunResult> = results.at(-1) ?? {};
    const refused = results.findLast(({ verdict }) => verdict !== 'pass');
    const exits = refused?.exits ? [describeExits(refused)] : [];
    if (!options.json) print([...lines, ...noticeLines(last.stretch ? {} : last), ...exits].join('\n'));
    if (refused?.verdict === 'fail' && refused.missed.length > 0) onMiss?.(experiment, refused);
  }

  const gaps = baselines.length < runnable.length ? [INTERRUPTED] : [];
  if (options.json) printJson({ ...overall([...baselines, ...gaps]), runs, baselines });
  printNoise(runs, options);
  return exitCodeOf([...baselines, ...gaps]);
}
