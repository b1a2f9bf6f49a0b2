import { recordNow } from '../../core/world/record-now.js';
import type { RunContext } from './run-context.js';

/**
 * Closes idle connections and streams when nothing else is open during a stop. If the worker then exits, those
 * connections were blocking the stop, and the run need not wait out the grace.
 */
export function closeIdleDuringStops({ world, plan, replicaSet, tracker }: RunContext): void {
  const { clock, journal } = world;
  const releaseMs = Math.min(...plan.load.map((phase) => phase.releaseMs ?? Infinity));
  if (releaseMs === Infinity) return;

  journal.on('signalled', ({ reason, generation: number }) => {
    const replica = replicaSet.ofGeneration(number);
    if (reason !== replica?.supervisor.current.stopReason) return;
    const [generation, { transport }] = [replica.supervisor.current, replica.world];
    const closeIdle = (): void => {
      if (!generation.running) return;
      const streams = tracker.streamsOn(replica.number);
      recordNow(world, 'released', {
        generation: number,
        idleConnections: transport.closeIdle(),
        streams: streams.length,
      });
      for (const hangUp of streams) hangUp();
    };
    tracker.when(
      () => tracker.openOn(replica.number) === tracker.streamsOn(replica.number).length,
      () => clock.after(releaseMs, closeIdle),
    );
  });
}
