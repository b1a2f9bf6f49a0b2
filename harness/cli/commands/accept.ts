import type { RunResult } from '../../experiment/result.js';
import { findExperimentFiles } from '../../files/catalog.js';
import { displayPath } from '../../files/text-file.js';
import { gap } from '../../judge/gap.js';
import { overall } from '../../judge/overall.js';
import { BadInputError, describeProblem } from '../../primitives/bad-input.js';
import { formatList } from '../../primitives/format.js';
import { differenceLine, heading, lastLog, noticeLines, verdictLine } from '../../report/terminal/run.js';
import { colour } from '../../report/terminal/style.js';
import { type Acceptance, accept, onBusyPassOf } from '../../run/accept.js';
import { prepareSuite } from '../../run/prepare-suite.js';
import { suiteInfo } from '../../run/suite-info.js';
import { worldFor } from '../../run/worlds.js';
import { sanitise } from '../../timeline/sanitise.js';
import { exitCodeOf } from '../exit-codes.js';
import { nothingFound } from '../experiments.js';
import { type CommonOptions, worldOf } from '../options.js';
import { print, printJson, warn } from '../output.js';
import { repeated, runWithProgress } from '../run-with-progress.js';

export async function main(references: string[], options: CommonOptions, signal: AbortSignal): Promise<number> {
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
    const requests = repeated(
      { experiment, gates: { expectations: true }, onBusyPass: onBusyPassOf(experiment) },
      repeat,
    );
    const results = await runWithProgress(requests, { ...options, suite }, signal);
    const acceptance = await accept(experiment, results, repeat, { resultsDir, runner });
    runs.push(...results);
    baselines.push(acceptance);
    const lines = describe(acceptance, { ...experiment, world: worldFor(world, experiment) });
    const last: Partial<RunResult> = results.at(-1) ?? {};
    if (!options.json) print([...lines, ...noticeLines(last.stretch ? {} : last), ...lastLog(last)].join('\n'));
  }

  const gaps = baselines.length < runnable.length ? [gap('it was interrupted', 'interrupted')] : [];
  if (options.json) printJson({ ...overall([...baselines, ...gaps]), runs, baselines });
  return exitCodeOf([...runs, ...baselines.filter(({ verdict }) => verdict !== 'error')]);
}

function describe(acceptance: Acceptance, run: Pick<RunResult, 'name' | 'kind' | 'world'>): string[] {
  const title = heading(run);
  if (acceptance.verdict !== 'pass') return [`${title} not accepted`, verdictLine(acceptance)];
  const outcome = acceptance.changed ? colour.green('accepted') : 'unchanged';
  return [
    `${title} ${outcome}: ${sanitise(displayPath(acceptance.file))}`,
    ...acceptance.differences.map(differenceLine),
    ...noticeLines({
      notices: acceptance.leftOut && [
        `the machine was busy, so no range was recorded for ${formatList(acceptance.leftOut)}. Accept again on a calm machine to gate these`,
      ],
    }),
  ];
}
