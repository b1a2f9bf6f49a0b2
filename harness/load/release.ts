import type { Rig } from './rig.js';

/**
 * When a stop drags on with only idle connections and streams left, the client lets go of them. If the worker then
 * exits, they are what held it, and the rest of the grace need not be waited for.
 */
export function releaseDuringStops({ world, plan, fleet, traffic }: Rig): void {
  const { clock, journal } = world;
  const releaseMs = Math.min(...plan.load.map((phase) => phase.releaseMs ?? Infinity));
  if (releaseMs === Infinity) return;

  journal.on('signalled', ({ reason, generation: number }) => {
    const replica = fleet.all.find(({ supervisor }) => supervisor.current.number === number);
    if (reason !== replica?.supervisor.current.stopReason) return;
    const [generation, { transport }] = [replica.supervisor.current, replica.world];
    const release = (): void => {
      if (!generation.running) return;
      journal.record({
        type: 'released',
        atMs: clock.nowMs(),
        idleConnections: transport.closeIdle(),
        streams: traffic.streams.size,
      });
      for (const hangUp of traffic.streams) hangUp();
    };
    traffic.when(
      () => traffic.open === traffic.streams.size,
      () => clock.after(releaseMs, release),
    );
  });
}
