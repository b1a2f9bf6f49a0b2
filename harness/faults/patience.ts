import type { Traffic } from '../load/traffic.js';
import type { Replica } from '../supervisor/fleet.js';
import { survey } from '../world/survey.js';

/** For the stop that is about to begin: ends the grace early if the worker stays up that long with nothing to wait for. */
export function limitPatience(
  { number, world, supervisor }: Replica,
  traffic: Traffic,
  patienceMs: number | undefined,
): void {
  if (patienceMs === undefined) return;
  const generation = supervisor.current;

  const killIfIdle = (): void =>
    world.look?.(({ processes, idleConnections }) => {
      const idle =
        traffic.openOn(number) + idleConnections === 0 && processes.every(({ listening }) => listening === false);
      if (idle && generation.running) survey(world, 'deadline', () => generation.signal('SIGKILL', 'tree', 'grace'));
    });
  const stopListening = world.journal.on('signalled', () => {
    stopListening();
    traffic.when(
      () => traffic.openOn(number) === 0,
      () => world.clock.after(patienceMs, killIfIdle),
    );
  });
}
