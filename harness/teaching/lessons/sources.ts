import { existsSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { checkRunnable, execute } from '../../commands/run/worlds.js';
import { withoutExpectations } from '../../commands/search/range.js';
import type { Override } from '../../core/config/overrides.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { memoise } from '../../core/primitives/memoise.js';
import { inCurrentForm } from '../../judge/baseline/masked-settings.js';
import { nonDefaultSettings, settingChanges } from '../../judge/baseline/non-default-settings.js';
import { assess, judge } from '../../kinds/experiment/evaluate.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { findExperimentFile, LOCAL_DIR } from '../../storage/files/catalog.js';
import { foldersUpFrom } from '../../storage/files/checkout.js';
import { readExperimentFile } from '../../storage/files/read-experiment.js';
import { baselineFile, readBaseline } from '../../storage/store/baselines.js';
import { NotSimulatedError } from '../../worlds/simulated/unsupported.js';
import type { Simulation, Sources } from './figures.js';
import type { Miss } from './missed-expectations.js';

/** Start-up times to try, as multiples of the stated ones, to see which figures depend on them. */
const STARTUP_FACTORS = [0.5, 2];

const DEFAULT_RESULTS_DIR = 'results';

/** The experiments that have changed since their figures were accepted. */
export interface Outdated {
  readonly misses: Miss[];
  /** By the experiment's file: the results folder of its real baseline. */
  readonly staleBaselines: Map<string, string>;
  /** Each that was simulated with its own settings, and its results folder. */
  readonly simulated: Map<Experiment, string>;
}

/** No lesson reads a simulated baseline, but `run --sim` would fail against a stale one. */
export function staleSimulatedBaselines({ simulated }: Outdated): [file: string, resultsDir: string][] {
  return [...simulated].flatMap(([experiment, resultsDir]): [string, string][] => {
    const baseline = readBaseline(resultsDir, experiment);
    const section = baseline && inCurrentForm(baseline, experiment).simulated;
    const isStale = section && settingChanges(section.settings, nonDefaultSettings(experiment, 'simulated')).length > 0;
    return isStale ? [[pathOf(experiment), resultsDir]] : [];
  });
}

const pathOf = ({ file = '' }: Experiment): string => resolve(file);

const foldersOf = (lessonFile: string): string[] => foldersUpFrom(dirname(resolve(lessonFile)));

export function experimentFileFor(lessonFile: string, name: string): string {
  return findExperimentFile(
    name,
    foldersOf(lessonFile).map((folder) => join(folder, LOCAL_DIR)),
  );
}

/** The sources of each lesson file. An experiment is read and simulated once, in memory: no run is stored. */
export function lessonSources(
  resultsDir: string,
  signal: AbortSignal,
  outdated: Outdated,
): (lessonFile: string) => Sources {
  const experiments = new Map<string, Experiment>();
  const read = (file: string, overrides: readonly Override[]): Experiment => {
    const key = JSON.stringify([file, overrides]);
    const experiment =
      experiments.get(key) ??
      readExperimentFile(file, overrides.length > 0 ? [...withoutExpectations(), ...overrides] : []);
    experiments.set(key, experiment);
    return experiment;
  };
  // No baseline can be recorded for the settings of a marker's `set=`.
  const hasOwnSettings = (experiment: Experiment): boolean => experiment === read(pathOf(experiment), []);
  const noteMiss = (miss: Miss): void => {
    if (!outdated.misses.includes(miss)) outdated.misses.push(miss);
  };
  const simulation = memoise((experiment: Experiment) => simulate(experiment, signal));
  return (lessonFile) => {
    const resultsOf = (experiment: Experiment): string =>
      resultsDir === DEFAULT_RESULTS_DIR ? resultsDirOf(experiment, foldersOf(lessonFile)) : resultsDir;
    const files = new Map<string, string>();
    const fileOf = (name: string): string => {
      const file = files.get(name) ?? experimentFileFor(lessonFile, name);
      files.set(name, file);
      return file;
    };
    const baseline = memoise((experiment: Experiment) => readBaseline(resultsOf(experiment), experiment));
    return {
      experiment: (name, overrides = []) => read(fileOf(name), overrides),
      async simulation(experiment) {
        const { miss, ...simulated } = await simulation(experiment);
        if (miss) noteMiss(miss);
        if (hasOwnSettings(experiment)) outdated.simulated.set(experiment, resultsOf(experiment));
        return simulated;
      },
      baseline,
      noteMiss,
      noteStaleBaseline(experiment) {
        if (hasOwnSettings(experiment)) outdated.staleBaselines.set(pathOf(experiment), resultsOf(experiment));
      },
    };
  };
}

/** The results folder beside the experiment's `experiments` folder, or else the nearest with its baseline. */
function resultsDirOf(experiment: Experiment, lessonFolders: readonly string[]): string {
  const folders = [resolve(), ...lessonFolders];
  const owner = folders.find((folder) => `${experiment.dir}${sep}`.startsWith(join(folder, LOCAL_DIR, sep)));
  const candidates = (owner === undefined ? folders : [owner]).map((folder) => join(folder, DEFAULT_RESULTS_DIR));
  return candidates.find((dir) => existsSync(baselineFile(dir, experiment))) ?? candidates[0] ?? DEFAULT_RESULTS_DIR;
}

async function simulate(experiment: Experiment, signal: AbortSignal): Promise<Simulation & { readonly miss?: Miss }> {
  const { name } = experiment;
  try {
    checkRunnable('simulated', experiment);
  } catch (error) {
    if (!(error instanceof NotSimulatedError)) throw error;
    throw new BadInputError(
      `${name} has no simulation, because of ${error.problems[0]?.key}. Add "real" to the marker, to use the metrics of its accepted baseline.`,
    );
  }
  const history = await execute(experiment, { world: 'simulated', signal });
  const { metrics, sites, findings, missed, ...judged } = judge(experiment, history, { expectations: true });
  const { verdict, reason } = missed.length > 0 ? judge(experiment, history, { expectations: false }) : judged;
  if (verdict !== 'pass') throw new BadInputError(`the simulation of ${name} gives no figures: ${reason}`);
  const miss: Miss | undefined =
    missed.length > 0
      ? { experiment, of: 'simulation', missed, metrics, findings: assess(experiment, history).findings }
      : undefined;

  const others = await Promise.all(
    withOtherStartups(experiment).map(
      async (other) => assess(other, await execute(other, { world: 'simulated', signal })).metrics,
    ),
  );
  const movedByStartup = Object.keys(metrics).filter((name) => others.some((other) => other[name] !== metrics[name]));
  return { history, metrics, sites, findings, movedByStartup, miss };
}

function withOtherStartups(experiment: Experiment): Experiment[] {
  if (experiment.kind !== 'http') return [];
  const { plan } = experiment;
  return STARTUP_FACTORS.map((factor) => {
    const sim = { ...plan.sim, startupMs: plan.sim.startupMs * factor, failedStartMs: plan.sim.failedStartMs * factor };
    return { ...experiment, plan: { ...plan, sim } };
  });
}
