import { command } from '../../../core/config/objects.js';
import { flag } from '../../../core/config/scalars.js';
import type { Command } from '../../../core/world/launcher.js';
import { recordNow } from '../../../core/world/record-now.js';
import { type FaultType, NO_PROCESS } from '../fault-type.js';

const keys = {
  command: command.optional(),
  failsItem: flag
    .optional()
    .describe('The command makes an item fail. The run is inconclusive unless the worker then logs `failed ID`.'),
};

export const run: FaultType<typeof keys, { readonly command: Command; readonly failsItem?: boolean }> = {
  keys,
  requiredKeys: { command: '[./reload.sh]' },
  plan: ({ command = [], failsItem }) => ({ command, failsItem }),
  needs: ({ command }, path) => ({ commands: [{ path, command }] }),
  inject({ command }, replica, { world }, done) {
    if (!replica) return done(NO_PROCESS);
    const beganMs = world.clock.nowMs();
    replica.world.processes.run(command, replica.supervisor.current.number, (failure) => {
      recordNow(world, 'command-ended', { beganMs });
      done(failure);
    });
  },
};
