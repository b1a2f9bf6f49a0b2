import type { Signal } from '../../core/primitives/signals.js';
import type { WorkerVersion } from '../../core/world/spec.js';
import type { World } from '../../core/world/world.js';
import { Generation } from './generation.js';
import { watchLiveness } from './liveness.js';
import { watchMemory } from './memory.js';
import type { SupervisedPlan } from './plan.js';
import { watchReadiness } from './readiness.js';
import { Supervisor } from './supervisor.js';
import { watchStops } from './watch-stop.js';

/** One supervised worker, through all its restarts. */
export interface Replica {
  /** Counted from 1, in the order of starting. */
  readonly number: number;
  /** A view of the world that has only this replica's generations, requests and port. */
  readonly world: World;
  readonly supervisor: Supervisor;
  /** In place of the supervisor's, for a replica that a deploy started. */
  readonly stopSignal?: Signal;
  /** A deploy has begun to stop this replica permanently. */
  retired: boolean;
  /** A deploy keeps requests from this new replica, while an old one can take them. */
  onStandby?: boolean;
}

export const isServing = ({ supervisor: { current } }: Replica): boolean =>
  current.readySinceMs !== undefined && current.isActive;

export const isRestarting = ({ supervisor: { down, stopOrdered, current } }: Replica): boolean =>
  !down && !stopOrdered && current.state !== 'ready';

/** The replicas of a run, each under every policy of the experiment. Most runs have one. */
export class ReplicaSet {
  readonly all: Replica[] = [];
  deploying = false;
  readonly #world: World;
  readonly #hasRequests: boolean;
  readonly #plan: SupervisedPlan;
  /** The replica of each generation. Generations are numbered from 1 over all replicas, in order of spawning. */
  readonly #replicaOfGeneration: number[] = [];

  constructor(world: World, plan: SupervisedPlan, hasRequests: boolean) {
    this.#hasRequests = hasRequests;
    this.#world = world;
    this.#plan = plan;
    for (let count = 0; count < plan.worker.replicas; count++) this.add(plan.worker);
  }

  get live(): Replica[] {
    return this.all.filter(({ retired }) => !retired);
  }

  /** Generations are numbered through all replicas, so this is also the count of starts. */
  get newestGeneration(): number {
    return Math.max(...this.all.map(({ supervisor }) => supervisor.current.number));
  }

  /** Undefined once a later generation has taken this one's place. */
  ofGeneration(generation: number): Replica | undefined {
    return this.all.find(({ supervisor }) => supervisor.current.number === generation);
  }

  add(version: WorkerVersion, stopSignal?: Signal): Replica {
    const { worker, supervisor: common } = this.#plan;
    const policy = { ...common, stop: { ...common.stop, signal: stopSignal ?? common.stop.signal } };
    const number = this.all.length + 1;
    const world = this.#viewOf(number);
    const supervisor = new Supervisor(world, policy, () => {
      const generation = this.#replicaOfGeneration.push(number);
      world.processes.spawn(generation, number, version);
      return new Generation(world, generation);
    });
    watchReadiness(world, supervisor, worker, policy.readiness);
    watchMemory(world, supervisor, policy.stop, policy.memory);
    if (policy.stop.watch) watchStops(world, supervisor, policy.stop.graceMs, worker.ready);
    watchLiveness(world, supervisor, policy);
    const replica = { number, world, supervisor, stopSignal, retired: false };
    this.all.push(replica);
    return replica;
  }

  #viewOf(replica: number): World {
    const world = this.#world;
    const { journal, clock, processes, transport } = world;
    const isOwn = (event: object): boolean =>
      'generation' in event
        ? this.#replicaOfGeneration[Number(event.generation) - 1] === replica
        : !('replica' in event) || (event.replica ?? replica) === replica;
    const alone = this.#plan.replicasStarted === 1;

    return {
      clock,
      masks: world.masks,
      runId: world.runId,
      variable: world.variable,
      journal: alone
        ? journal
        : {
            record: (event) => journal.record(event),
            on: (type, listener) => journal.on(type, (event) => isOwn(event) && listener(event)),
          },
      processes,
      transport: {
        send: (request, observer, id) => transport.send(request, observer, id, replica),
        closeIdle: () => transport.closeIdle(replica),
        connectSilently: (done) => transport.connectSilently?.(done, replica),
        origin: () => transport.origin?.(replica),
        completeHeldBack: (most) => transport.completeHeldBack?.(most, replica),
      },
      survey: this.#hasRequests ? (done) => world.survey?.(done, replica) : undefined,
    };
  }
}
