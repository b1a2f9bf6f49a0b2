import type { Command } from '../../experiment/experiment.js';
import { command } from '../../experiment/schema/shapes.js';
import { type ActionKind, NO_PROCESS } from '../action.js';

const keys = { command: command.optional() };

export const run: ActionKind<typeof keys, { readonly command: Command }> = {
  keys,
  needs: { command: '[./reload.sh]' },
  plan: ({ command = [] }) => ({ command }),
  act({ command }, replica, _, done) {
    if (replica) replica.world.processes.run(command, replica.supervisor.current.number, done);
    else done(NO_PROCESS);
  },
};
