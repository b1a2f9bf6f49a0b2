import type { RunContext } from './run-context.js';

/**
 * When a stop drags on with only idle connections and streams left, the client lets go of them. If the worker then
 * exits, they are what held it, and the rest of the grace need not be waited for.
 */
export function closeIdleDuringStops({ world, plan, replicaSet, tracker }: RunContext): void {
  const { clock, journal } = world;
  const releaseMs = Math.min(...plan.load.map((phase) => phase.releaseMs ?? Infinity));
  if (releaseMs === Infinity) return;

  journal.on('signalled', ({ reason, generation: number }) => {
    const replica = replicaSet.all.find(({ supervisor }) => supervisor.current.number === number);
    if (reason !== replica?.supervisor.current.stopReason) return;
    const [generation, { transport }] = [replica.supervisor.current, replica.world];
    const release = (): void => {
      if (!generation.running) return;
      const streams = tracker.streamsOn(replica.number);
      journal.record({
        type: 'released',
        atMs: clock.nowMs(),
        generation: number,
        idleConnections: transport.closeIdle(),
        streams: streams.length,
      });
      for (const hangUp of streams) hangUp();
    };
    tracker.when(
      () => tracker.openOn(replica.number) === tracker.streamsOn(replica.number).length,
      () => clock.after(releaseMs, release),
    );
  });
}
