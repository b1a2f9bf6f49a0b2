import { setImmediate } from 'node:timers';
import { withMaskedProblems } from '../../core/config/secrets/mask.js';
import type { WorldName } from '../../core/history/events.js';
import type { History } from '../../core/history/history.js';
import type { Journal } from '../../core/history/journal.js';
import type { OpenWorld } from '../../core/world/world.js';
import { type ExecuteOptions, executeIn } from '../../kinds/experiment/execute.js';
import { type Experiment, worldSpecOf } from '../../kinds/experiment/experiment.js';
import { isModel } from '../../kinds/experiment/names.js';
import { openRealWorld } from '../../worlds/real/open.js';
import { checkMachine } from '../../worlds/real/preflight.js';
import { withVariables } from '../../worlds/real/references.js';
import { SimulatedWorld } from '../../worlds/simulated/simulated-world.js';
import { checkSimulated } from '../../worlds/simulated/unsupported.js';

export const worldFor = (asked: WorldName, { kind }: Experiment): WorldName => (isModel(kind) ? 'simulated' : asked);

const asRunIn = (world: WorldName, experiment: Experiment): Experiment =>
  world === 'real' ? withVariables(experiment) : experiment;

/** Throws if the experiment cannot run in that world, before anything is started. */
export function checkRunnable(world: WorldName, experiment: Experiment): void {
  const spec = worldSpecOf(asRunIn(world, experiment));
  if (spec) withMaskedProblems(spec.secrets, () => (world === 'real' ? checkMachine : checkSimulated)(spec));
}

/** Runs an experiment once on this machine, in the world that was asked for. A model is always simulated. */
export function execute(given: Experiment, options: ExecuteOptions): Promise<History> {
  const world = worldFor(options.world, given);
  const experiment = asRunIn(world, given);
  const spec = worldSpecOf(experiment);
  const open = async (journal: Journal): Promise<OpenWorld> =>
    spec && world === 'real'
      ? openRealWorld({ ...spec, stretch: options.stretch, besideOthers: options.besideOthers }, journal)
      : new SimulatedWorld(spec?.sim, journal, setImmediate);
  return executeIn(experiment, open, { ...options, world });
}
