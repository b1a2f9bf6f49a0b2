import { BadInputError } from '../experiment/bad-input.js';
import { findExperimentFile } from '../experiment/catalog.js';
import type { Experiment } from '../experiment/experiment.js';
import { readExperimentFile } from '../experiment/read.js';
import { METRIC_NAMES } from '../experiment/vocabulary.js';
import { judge } from '../judge/judge.js';
import { measure } from '../judge/metrics.js';
import type { Simulation, Sources } from '../report/lessons/figures.js';
import { readBaseline } from './baselines.js';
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
  const { name, sim } = experiment;
  if (!('fixture' in experiment.worker.program)) {
    throw new BadInputError(
      `${name} runs a command, so it has no simulation. Add "real" to the marker, to use its accepted baseline.`,
    );
  }
  const ledger = await play(experiment, { world: 'simulated', signal });
  const { verdict, reason, metrics } = judge(experiment, ledger, { expectations: false });
  if (verdict !== 'pass') throw new BadInputError(`the simulation of ${name} gives no figures: ${reason}`);

  const others = await Promise.all(
    STARTUP_FACTORS.map(async (factor) => {
      const other = {
        ...experiment,
        sim: { ...sim, startupMs: sim.startupMs * factor, failedStartMs: sim.failedStartMs * factor },
      };
      return measure(await play(other, { world: 'simulated', signal }), other);
    }),
  );
  return {
    ledger,
    metrics,
    movedByStartup: METRIC_NAMES.filter((metric) => others.some((other) => other[metric] !== metrics[metric])),
  };
}

function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}
