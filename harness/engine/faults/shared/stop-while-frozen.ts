import type { Replica } from '../../supervisor/replica-set.js';

/**
 * Makes whole requests and a stop signal reach the worker at the same moment, however fast its route is: the tree is
 * frozen, the requests that `holdBack` keeps open are completed, `stop` sends its signal, and the tree is thawed.
 */
export function stopWhileFrozen({ world, supervisor }: Replica, stop: () => void): void {
  const generation = supervisor.current;
  generation.signal('SIGSTOP', 'tree', 'freeze', () =>
    // A thread stops only when it next runs.
    world.processes.whenIdle(generation.number, () => {
      world.transport.completeHeldBack?.();
      const stopListening = world.journal.on('signalled', () => {
        stopListening();
        generation.signal('SIGCONT', 'tree', 'thaw');
      });
      stop();
    }),
  );
}
