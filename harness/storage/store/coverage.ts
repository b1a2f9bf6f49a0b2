/** For `report --strict`: the project's experiments and baselines that the judged runs leave out. */

import { formatList } from '../../core/primitives/format.js';
import { type Gap, gap } from '../../judge/gap.js';
import { findExperimentFiles, nameOf } from '../files/catalog.js';
import { baselineNames } from './baselines.js';
import { PLAIN, type StoredRun, variantOf } from './stored-run.js';

export function coverageOf(
  runs: readonly StoredRun[],
  resultsDir: string,
  plainOnly: boolean,
): { gaps: Gap[]; orphans: string[] } {
  const experiments = findExperimentFiles([]).map(nameOf);
  const counted = runs.filter((run) => (plainOnly ? variantOf(run) : (run.suite?.command ?? PLAIN)) === PLAIN);
  const ran = new Set(counted.map(({ name }) => name));
  const baselines = baselineNames(resultsDir).filter((name) => !ran.has(name));
  // With no ./experiments folder here, the baselines are the only list of what should have run.
  const unrun = experiments.length > 0 ? experiments.filter((name) => !ran.has(name)) : baselines;
  const onlyOverridden = runs.some(({ name }) => unrun.includes(name));
  const lack = `there is no run of ${formatList(unrun)}${onlyOverridden ? ' without overrides' : ''}`;
  return {
    gaps: unrun.length > 0 && runs.length > 0 ? [gap(`${lack}, which --strict requires`)] : [],
    orphans: experiments.length > 0 ? baselines.filter((name) => !experiments.includes(name)) : [],
  };
}
