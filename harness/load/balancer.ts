import type { Replica, ReplicaSet } from '../supervisor/replica-set.js';
import type { World } from '../world/world.js';

/** Where a request goes next: if it can be helped, not to the replica that has just failed it. Undefined if nowhere. */
export type Route = (avoiding?: Replica) => Replica | undefined;

/** Goes round the replicas that are ready. That one has begun to stop, or has exited, it learns only after the lag. */
export function balance({ clock, journal }: World, replicaSet: ReplicaSet, lagMs = 0): Route {
  /** By generation, so that old news of one does not take its successor out. */
  const routed = new Map<number, Replica>();
  journal.on('ready', ({ generation }) => {
    const replica = replicaSet.all.find(({ supervisor }) => supervisor.current.number === generation);
    if (replica?.supervisor.current.isActive) routed.set(generation, replica);
  });
  for (const type of ['stopping', 'exited'] as const) {
    journal.on(type, ({ generation }) =>
      lagMs > 0 ? clock.after(lagMs, () => routed.delete(generation)) : routed.delete(generation),
    );
  }

  let last = 0;
  return (avoiding) => {
    const all = [...routed.values()].sort((a, b) => a.number - b.number);
    const others = all.filter((replica) => replica !== avoiding);
    const next = others.find(({ number }) => number > last) ?? others[0] ?? all[0];
    last = next?.number ?? last;
    return next;
  };
}
