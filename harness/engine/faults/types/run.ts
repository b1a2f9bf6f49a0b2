import { command } from '../../../core/config/objects.js';
import type { Command } from '../../../core/world/launcher.js';
import { type FaultType, NO_PROCESS } from '../fault-type.js';

const keys = { command: command.optional() };

export const run: FaultType<typeof keys, { readonly command: Command }> = {
  keys,
  requiredKeys: { command: '[./reload.sh]' },
  plan: ({ command = [] }) => ({ command }),
  needs: ({ command }, path) => ({ commands: [{ path, command }] }),
  inject({ command }, replica, { world: { clock, journal } }, done) {
    if (!replica) return done(NO_PROCESS);
    const beganMs = clock.nowMs();
    replica.world.processes.run(command, replica.supervisor.current.number, (failure) => {
      journal.record({ type: 'command-ended', atMs: clock.nowMs(), beganMs });
      done(failure);
    });
  },
};
