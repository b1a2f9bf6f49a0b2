import { BadInputError } from '../experiment/bad-input.js';
import { findExperimentFile } from '../experiment/catalog.js';
import type { Experiment } from '../experiment/experiment.js';
import { readExperimentFile } from '../experiment/read.js';
import { judge } from '../judge/judge.js';
import { assess } from '../judge/kinds.js';
import type { Simulation, Sources } from '../report/lessons/figures.js';
import { NotSimulatedError } from '../world/simulated/scope.js';
import { readBaseline } from './baselines.js';
import { checkRunnable } from './kinds.js';
import { play } from './play.js';

/** Start-up times to try, as multiples of the stated ones, to see which figures depend on them. */
const STARTUP_FACTORS = [0.5, 2];

/** Each experiment is read and simulated once, in memory: regenerating a lesson stores no run. */
export function lessonSources(resultsDir: string, signal: AbortSignal): Sources {
  return {
    experiment: remembered((name) => readExperimentFile(findExperimentFile(name))),
    simulation: remembered((experiment) => simulate(experiment, signal)),
    baseline: remembered((experiment) => readBaseline(resultsDir, experiment)),
  };
}

async function simulate(experiment: Experiment, signal: AbortSignal): Promise<Simulation> {
  const { name } = experiment;
  try {
    checkRunnable('simulated', experiment);
  } catch (error) {
    if (!(error instanceof NotSimulatedError)) throw error;
    throw new BadInputError(
      `${name} runs a command, so it has no simulation. Add "real" to the marker, to use its accepted baseline.`,
    );
  }
  const ledger = await play(experiment, { world: 'simulated', signal });
  const { verdict, reason, metrics, sites } = judge(experiment, ledger, { expectations: false });
  if (verdict !== 'pass') throw new BadInputError(`the simulation of ${name} gives no figures: ${reason}`);

  const others = await Promise.all(
    withOtherStartups(experiment).map(
      async (other) => assess(other, await play(other, { world: 'simulated', signal })).metrics,
    ),
  );
  return {
    ledger,
    metrics,
    sites,
    movedByStartup: Object.keys(metrics).filter((metric) => others.some((other) => other[metric] !== metrics[metric])),
  };
}

function withOtherStartups(experiment: Experiment): Experiment[] {
  if (!('sim' in experiment)) return [];
  const { sim } = experiment;
  return STARTUP_FACTORS.map((factor) => ({
    ...experiment,
    sim: { ...sim, startupMs: sim.startupMs * factor, failedStartMs: sim.failedStartMs * factor },
  }));
}

function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}
