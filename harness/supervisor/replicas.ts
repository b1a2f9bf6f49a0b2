import type { Plan } from '../experiment/experiment.js';
import type { World } from '../world/world.js';
import { numbering, supervise } from './supervise.js';
import type { Supervisor } from './supervisor.js';

export interface Replica {
  /** The world as this replica sees it: of the generations, only its own. */
  readonly world: World;
  readonly supervisor: Supervisor;
}

/** Launches several workers, each under the policy that a lone one would have. */
export function superviseReplicas(
  { journal, clock, processes, transport }: World,
  plan: Plan,
  count: number,
): Replica[] {
  const nextNumber = numbering();
  return Array.from({ length: count }, (_, index) => {
    const own = new Set<unknown>();
    const isOwn = (event: object): boolean => !('generation' in event) || own.has(event.generation);
    const world: World = {
      clock,
      transport,
      journal: {
        record: (event) => journal.record(event),
        on: (type, listener) => journal.on(type, (event) => isOwn(event) && listener(event)),
      },
      processes: {
        ...processes,
        spawn: (generation) => {
          own.add(generation);
          processes.spawn(generation, index + 1);
        },
      },
    };
    return { world, supervisor: supervise(world, plan, nextNumber) };
  });
}
