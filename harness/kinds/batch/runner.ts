/** Runs the command under the supervisor, as often as a batch experiment needs, and puts the run's state back between rounds. */

import type { EventOf } from '../../core/history/events.js';
import type { Data } from '../../core/world/data.js';
import type { Generation } from '../../engine/supervisor/generation.js';
import { type Replica, ReplicaSet } from '../../engine/supervisor/replica-set.js';
import type { Prepared } from '../shared/process/start.js';
import type { BatchPlan } from './plan.js';
import { type Task, until } from './task.js';

/** One run of the command, once no process of it is left. */
export interface Ended extends Pick<EventOf<'exited'>, 'atMs' | 'code' | 'signal' | 'generation'> {
  readonly spawnedMs: number;
  /** It was killed at its time limit. */
  readonly hung: boolean;
}

export const succeeded = ({ code, hung }: Ended): boolean => code === 0 && !hung;

export class Runner {
  readonly prepared: Prepared;
  readonly plan: BatchPlan;
  readonly data: Data;
  readonly #exits = new Map<number, EventOf<'exited'>>();
  readonly #spawnedMs = new Map<number, number>();
  #replicas: ReplicaSet | undefined;

  constructor(prepared: Prepared, plan: BatchPlan, data: Data) {
    [this.prepared, this.plan, this.data] = [prepared, plan, data];
    prepared.world.journal.on('spawned', ({ generation, atMs }) => this.#spawnedMs.set(generation, atMs));
    prepared.world.journal.on('exited', (exit) => this.#exits.set(exit.generation, exit));
  }

  /** Starts the command. Copy 2 may run beside copy 1. */
  start(copy: 1 | 2 = 1): Replica {
    const known = this.#replicas?.all[copy - 1];
    known?.supervisor.replace(this.plan.supervisor.stop, () => {});
    this.#replicas ??= new ReplicaSet(this.prepared.world, this.plan, false);
    return this.#replicas.all[copy - 1] ?? this.#replicas.add(this.plan.worker);
  }

  /** What the main process leaves running gets the grace to finish its work. */
  *end(generation: Generation, limitMs = this.plan.timeoutMs): Task<Ended> {
    const { clock } = this.prepared.world;
    const { number, spawnedMs } = generation;
    let hung = false;
    const limit = clock.at(spawnedMs + limitMs, () => {
      hung = generation.running;
      generation.signal('SIGKILL', 'tree', 'kill');
    });
    yield* until((done) => generation.when(() => !generation.running, done));
    limit.cancel();
    const grace = clock.after(this.plan.supervisor.stop.graceMs, () =>
      generation.signal('SIGKILL', 'tree', 'survivors'),
    );
    yield* until((done) => generation.when(() => generation.state === 'gone', done));
    grace.cancel();
    const { atMs, code, signal } = this.#exits.get(number) as EventOf<'exited'>;
    return { generation: number, spawnedMs: this.#spawnedMs.get(number) ?? spawnedMs, atMs, code, signal, hung };
  }

  *run(limitMs?: number): Task<Ended> {
    return yield* this.end(this.start().supervisor.current, limitMs);
  }

  /** A service may keep its state in memory, so services start empty again, and `prepare` runs again. */
  *reset(): Task {
    const { services } = this.prepared;
    yield* until((done) => services.stopAll(done));
    this.data.reset();
    if (this.plan.services.length > 0) yield* until((done) => services.startAgain(done));
  }
}
