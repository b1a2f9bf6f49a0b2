import { problemAt } from '../../core/config/problems.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import type { KeyPath } from '../../core/primitives/key-path.js';
import { programsOf, type WorldSpec } from '../../core/world/spec.js';
import { fixtureOf } from '../../engine/launchers/fixture/launcher.js';

const NO_COMMANDS = 'only the fixture worker has a model, and what a command does is known only by running it';
const NO_BYTES = 'the simulated network carries whole requests and responses, not bytes';

/** The experiment is valid, but only the real world can run it. */
export class NotSimulatedError extends BadInputError {}

/** Throws if the experiment asks for anything that the simulated world has no model of. */
export function checkSimulated(spec: WorldSpec): void {
  const notSimulated = (path: KeyPath, why: string): NotSimulatedError =>
    new NotSimulatedError(problemAt(spec, path, `cannot be simulated: ${why}. Leave out --sim.`));
  const commandPath = spec.commands[0]?.path;
  if (commandPath)
    throw notSimulated(commandPath.at(-1) === 'preStop' ? commandPath : [...commandPath, 'command'], NO_COMMANDS);
  const other = programsOf(spec).find(({ program }) => !fixtureOf(program));
  if (other) throw notSimulated(other.path, NO_COMMANDS);
  if (spec.worker.pid1) throw notSimulated(['worker', 'pid1'], 'a simulated process has no namespace');
  if (spec.rewinds > 0) throw notSimulated(['faults'], 'a simulated process has no files');
  if (spec.hasFirstStart) throw notSimulated(['firstStart'], 'a simulated process has no files, and binds no port');
  const reading = spec.loginPath ?? spec.keepPath ?? spec.auditPath;
  if (reading) throw notSimulated(reading, 'a simulated response has no headers and no body');
  for (const { path, request } of spec.phases) {
    const byKey = {
      holdBack: request.holdBackMs,
      readAfter: request.readAfterMs,
      stream: request.stream,
      hangUp: request.hangUpMs,
      connections: request.connections === 'silent' || undefined,
    };
    for (const [key, value] of Object.entries(byKey))
      if (value !== undefined) throw notSimulated([...path, key], NO_BYTES);
  }
}
