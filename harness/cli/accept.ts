import { mapAllOrRefuse } from '../experiment/bad-input.js';
import { shownPath } from '../experiment/text-file.js';
import type { WorldName } from '../history/events.js';
import { type RunResult, worstVerdict } from '../judge/result.js';
import { plain } from '../report/plain-text.js';
import { differenceLine, heading, lastLog, verdictLine } from '../report/terminal/run.js';
import { colour } from '../report/terminal/style.js';
import { type Acceptance, accept } from '../run/accept.js';
import { readBaseline } from '../run/baselines.js';
import { labelSuite } from '../run/suite-label.js';
import { checkRunnable } from '../run/worlds.js';
import { exitCodeOf } from './exit-codes.js';
import { nothingFound, readExperiments } from './experiments.js';
import { type CommonOptions, worldOf } from './options.js';
import { print, printJson } from './output.js';
import { repeated, runWithProgress } from './running.js';

export async function main(references: string[], options: CommonOptions, signal: AbortSignal): Promise<number> {
  const experiments = readExperiments(references);
  if (experiments.length === 0) return nothingFound(options.json);
  const world = worldOf(options);
  mapAllOrRefuse(experiments, (experiment) => [
    checkRunnable(world, experiment),
    readBaseline(options.results, experiment),
  ]);

  const suite = labelSuite({ command: 'accept' });
  const runs: RunResult[] = [];
  const baselines: Acceptance[] = [];
  for (const experiment of experiments) {
    if (signal.aborted) break;
    const jobs = repeated({ experiment, gates: { expectations: true }, needCalm: true }, options.repeat);
    const results = await runWithProgress(jobs, { ...options, suite }, signal);
    const acceptance = accept(experiment, results, jobs.length, {
      resultsDir: options.results,
      runner: options.runner,
    });
    runs.push(...results);
    baselines.push(acceptance);
    if (!options.json) print([...describe(acceptance, world), ...lastLog(results.at(-1) ?? {})].join('\n'));
  }

  if (options.json) printJson({ verdict: worstVerdict(baselines.map(({ verdict }) => verdict)), runs, baselines });
  return exitCodeOf([...runs, ...baselines.filter(({ verdict }) => verdict !== 'error')]);
}

function describe(acceptance: Acceptance, world: WorldName): string[] {
  const title = heading({ name: acceptance.name, world });
  if (acceptance.verdict !== 'pass') return [`${title} not accepted`, verdictLine(acceptance)];
  const outcome = acceptance.changed ? colour.green('accepted') : 'unchanged';
  return [`${title} ${outcome}: ${plain(shownPath(acceptance.file))}`, ...acceptance.differences.map(differenceLine)];
}
