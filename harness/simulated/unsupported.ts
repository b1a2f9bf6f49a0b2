import { problemAt } from '../config/problems.js';
import type { Experiment } from '../experiment/experiment.js';
import { BadInputError } from '../primitives/bad-input.js';
import { type KeyPath, phasePath } from '../primitives/key-path.js';

const NO_COMMANDS = 'only the fixture worker has a model, and what a command does is known only by running it';
const NO_BYTES = 'the simulated network carries whole requests and responses, not bytes';

/** The experiment is sound, but only the real world can run it. */
export class NotSimulatedError extends BadInputError {}

export function notSimulated(experiment: Experiment, path: KeyPath, why = NO_COMMANDS): NotSimulatedError {
  return new NotSimulatedError(problemAt(experiment, path, `cannot be simulated: ${why}. Leave out --sim.`));
}

/** Throws if the experiment asks for anything that the simulated world has no model of. */
export function checkSimulated(experiment: Experiment<'http'>): void {
  const { worker, supervisor, faults, settings } = experiment;
  if (!('fixture' in worker.program)) throw notSimulated(experiment, ['worker', 'command']);
  if (supervisor.stop.preStop && 'command' in supervisor.stop.preStop)
    throw notSimulated(experiment, ['supervisor', 'stop', 'preStop']);
  const running = faults.findIndex(({ action }) => action.do === 'run');
  if (running >= 0) throw notSimulated(experiment, ['faults', running, 'command']);
  const deploying = faults.findIndex(({ action }) => action.do === 'deploy' && 'command' in action.to.program);
  if (deploying >= 0) throw notSimulated(experiment, ['faults', deploying, 'to', 'command']);
  for (const [index, phase] of [settings.load].flat().entries()) {
    const key = (['holdBack', 'readAfter', 'stream'] as const).find((each) => phase[each] !== undefined);
    if (key) throw notSimulated(experiment, [...phasePath(settings, index), key], NO_BYTES);
  }
}
