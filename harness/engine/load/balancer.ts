import type { World } from '../../core/world/world.js';
import { isServing, type Replica, type ReplicaSet } from '../supervisor/replica-set.js';

/** Picks the next request's replica, other than `avoiding` if possible. Undefined if none is ready. */
export type Balancer = (avoiding?: Replica) => Replica | undefined;

/** Round-robin over ready replicas. One that stops, exits or fails its probe gets requests for `lagMs` more. */
export function balance({ clock, journal }: World, replicaSet: ReplicaSet, lagMs = 0): Balancer {
  /** Keyed by generation, so that a delayed removal cannot remove the replica's next generation. */
  const routed = new Map<number, Replica>();
  const addIfActive = ({ generation }: { readonly generation: number }): void => {
    const replica = replicaSet.ofGeneration(generation);
    if (replica?.supervisor.current.isActive) routed.set(generation, replica);
  };
  const remove = (generation: number): void => {
    const replica = routed.get(generation);
    const isBack = lagMs > 0 && replica?.supervisor.current.number === generation && isServing(replica);
    if (!isBack) routed.delete(generation);
  };
  for (const type of ['ready', 'ready-again'] as const) journal.on(type, addIfActive);
  for (const type of ['stopping', 'exited', 'unready'] as const)
    journal.on(type, ({ generation }) =>
      lagMs > 0 ? clock.after(lagMs, () => remove(generation)) : remove(generation),
    );

  let last = 0;
  return (avoiding) => {
    const ready = [...routed.values()].sort((a, b) => a.number - b.number);
    const all = ready.every(({ onStandby }) => onStandby) ? ready : ready.filter(({ onStandby }) => !onStandby);
    const others = all.filter((replica) => replica !== avoiding);
    const next = others.find(({ number }) => number > last) ?? others[0] ?? all[0];
    last = next?.number ?? last;
    return next;
  };
}

/** For a single worker, which gets requests only while it passes its readiness probe. */
export function unlessUnready({ all: [replica] }: ReplicaSet): Balancer {
  return () => (replica?.supervisor.current.readySinceMs === undefined ? undefined : replica);
}
