import type { Replica } from '../../supervisor/replica-set.js';

/** How many held-back requests are completed at a time. */
const BATCH = 8;
/** A worker may sleep through its turn, or finish a whole batch in it. */
const MOST_TURNS = 12;

/**
 * Makes a stop signal meet a request at work, however fast its route is. The worker gets some of the requests that
 * `holdBack` keeps open, and runs for an instant at a time, until it is frozen with one read and unanswered. Then the
 * rest are completed, `stop` sends its signal, and the worker is thawed.
 */
export function stopWhileFrozen({ world, supervisor }: Replica, stop: () => void): void {
  const generation = supervisor.current;
  const thaw = (): void => generation.signal('SIGCONT', 'tree', 'thaw');
  const signalAndThaw = (): void => {
    world.transport.completeHeldBack?.(Infinity);
    const stopListening = world.journal.on('signalled', () => {
      stopListening();
      thaw();
    });
    stop();
  };
  const look = (turnsLeft: number): void =>
    world.survey?.(({ stages: { read = [], queued = [], unsent = [] } }) => {
      if (read.length > 0 || queued.length + unsent.length === 0 || turnsLeft === 0) return signalAndThaw();
      world.transport.completeHeldBack?.(Math.max(0, BATCH - queued.length));
      thaw();
      freeze(turnsLeft - 1);
    });
  // A thread stops only when it next runs.
  const freeze = (turnsLeft: number): void =>
    generation.signal('SIGSTOP', 'tree', 'freeze', () =>
      world.processes.whenIdle(generation.number, () => (world.survey ? look(turnsLeft) : signalAndThaw())),
    );
  freeze(MOST_TURNS);
}
