/** How each kind of experiment is played. */

import type { Experiment } from '../experiment/experiment.js';
import { isModel, type KindName } from '../experiment/names.js';
import type { WorldName } from '../history/events.js';
import type { Journal } from '../history/journal.js';
import { startHttp } from '../kinds/http/start.js';
import { startJobs } from '../kinds/jobs/start.js';
import { startQueue } from '../kinds/queue/start.js';
import { startSchedule } from '../kinds/schedule/start.js';
import { openRealWorld } from '../real/open.js';
import { checkMachine } from '../real/preflight.js';
import { warmUp } from '../real/warm-up.js';
import { SimulatedWorld } from '../simulated/simulated-world.js';
import { checkSimulated, notSimulated } from '../simulated/unsupported.js';
import { VirtualTime } from '../simulated/virtual-time.js';
import type { OpenWorld } from '../world/world.js';

/** A world that is open, and what sets the experiment going in it. It is over when the journal records `ended`. */
export interface OpenRun {
  readonly world: Pick<OpenWorld, 'clock' | 'close'>;
  begin(): void;
}

interface Player<Kind extends KindName> {
  check(world: WorldName, experiment: Experiment<Kind>): void;
  open(world: WorldName, experiment: Experiment<Kind>, journal: Journal): Promise<OpenRun>;
}

const PLAYERS: { readonly [Kind in KindName]: Player<Kind> } = {
  http: {
    check: (world, experiment) => (world === 'real' ? checkMachine(experiment) : checkSimulated(experiment)),
    async open(name, experiment, journal) {
      const world =
        name === 'real'
          ? await openRealWorld(experiment, journal, () => warmUp(experiment.load))
          : new SimulatedWorld(experiment, journal);
      return { world, begin: () => startHttp(world, experiment) };
    },
  },
  jobs: {
    check(world, experiment) {
      if (world === 'simulated') throw notSimulated(experiment, ['worker', 'command']);
      checkMachine(experiment);
    },
    async open(_, experiment, journal) {
      const world = await openRealWorld(experiment, journal);
      return { world, begin: () => startJobs(world, experiment) };
    },
  },
  queue: model(startQueue),
  schedule: model(startSchedule),
};

/** A model needs nothing of the machine, and no more of a world than its clock. */
function model<Kind extends KindName>(play: (world: VirtualTime, experiment: Experiment<Kind>) => void): Player<Kind> {
  return {
    check: () => {},
    async open(_, experiment, journal) {
      const world = new VirtualTime(journal);
      return { world, begin: () => play(world, experiment) };
    },
  };
}

export const worldFor = (asked: WorldName, { kind }: Experiment): WorldName => (isModel(kind) ? 'simulated' : asked);

/** Throws if the experiment cannot run in that world, before anything is started. */
export function checkRunnable<Kind extends KindName>(world: WorldName, experiment: Experiment<Kind>): void {
  PLAYERS[experiment.kind].check(world, experiment);
}

export function openRun<Kind extends KindName>(
  world: WorldName,
  experiment: Experiment<Kind>,
  journal: Journal,
): Promise<OpenRun> {
  return PLAYERS[experiment.kind].open(world, experiment, journal);
}
