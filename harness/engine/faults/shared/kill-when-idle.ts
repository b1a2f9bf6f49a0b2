import { recordSurvey } from '../../../core/world/survey.js';
import type { RequestTracker } from '../../load/request-tracker.js';
import type { Replica } from '../../supervisor/replica-set.js';

/** Cuts the next stop's grace short if the worker has no listener or connection after `patienceMs`. */
export function killWhenIdle(
  { number, world, supervisor }: Replica,
  tracker: RequestTracker,
  patienceMs: number | undefined,
): void {
  if (patienceMs === undefined) return;
  const generation = supervisor.current;

  const killIfIdle = (): void =>
    world.survey?.(({ processes, idleConnections }) => {
      const idle =
        tracker.openOn(number) + idleConnections === 0 && processes.every(({ listening }) => listening === false);
      if (idle && generation.running)
        recordSurvey(world, 'deadline', () => generation.signal('SIGKILL', 'tree', 'grace'));
    });
  const stopListening = world.journal.on('signalled', () => {
    stopListening();
    tracker.when(
      () => tracker.openOn(number) === 0,
      () => world.clock.after(patienceMs, killIfIdle),
    );
  });
}
