import { mapAllOrRefuse } from '../experiment/bad-input.js';
import type { Experiment } from '../experiment/experiment.js';
import { worstVerdict } from '../judge/result.js';
import { describeRun, describeRunBriefly } from '../report/terminal/run.js';
import { describeSuite } from '../report/terminal/suite.js';
import { allGates } from '../run/baselines.js';
import { exitCodeOf } from './exit-codes.js';
import { nothingFound, readExperiments } from './experiments.js';
import type { CommonOptions } from './options.js';
import { print, printJson } from './output.js';
import { repeated, runWithProgress } from './running.js';

interface Options extends CommonOptions {
  readonly requireBaseline?: boolean;
  readonly allowInconclusive?: boolean;
}

export async function main(references: string[], options: Options, signal: AbortSignal): Promise<number> {
  const experiments = readExperiments(references, options.set);
  if (experiments.length === 0) return nothingFound(options.json);
  const jobs = mapAllOrRefuse(experiments, (experiment) =>
    repeated({ experiment, gates: allGates(experiment, { ...options, resultsDir: options.results }) }, options.repeat),
  ).flat();

  const shown = new Set<Experiment>();
  const results = await runWithProgress(jobs, options, signal, ({ experiment, ledger, result }) => {
    if (options.json) return undefined;
    if (shown.has(experiment) && result.verdict === 'pass') return describeRunBriefly(result);
    shown.add(experiment);
    return `\n${describeRun(experiment, ledger, result)}\n`;
  });

  if (options.json) printJson({ verdict: worstVerdict(results.map(({ verdict }) => verdict)), runs: results });
  else if (results.length > 1) print(`\n${describeSuite(results)}\n`);
  return exitCodeOf(results, options.allowInconclusive);
}
