import { sum } from 'd3-array';
import { formatDuration } from '../../core/primitives/format.js';
import type { KeyPath } from '../../core/primitives/key-path.js';
import { Waiters } from '../../core/primitives/waiters.js';
import type { World } from '../../core/world/world.js';
import { isServing, type Replica } from '../supervisor/replica-set.js';
import type { ServicesPlan } from './plan.js';
import { superviseService } from './supervise.js';

/** Ends the run as bad input. `path` leads to the key at fault. */
export type Refuse = (path: KeyPath, message: string) => void;

/** The services of a run. */
export class ServiceSet extends Waiters {
  readonly #world: World;
  readonly #plan: ServicesPlan;
  readonly #refuse: Refuse;
  readonly #started = new Map<string, Replica>();

  constructor(world: World, plan: ServicesPlan, refuse: Refuse) {
    super();
    this.#world = world;
    this.#plan = plan;
    this.#refuse = refuse;
    // Deferred, so that the service's supervisor handles the event first.
    world.journal.on('service', () => world.clock.after(0, () => this.notifyWaiters()));
  }

  named(name: string): Replica | undefined {
    return this.#started.get(name);
  }

  /** How often any service has been started. */
  get generations(): number {
    return sum(this.#started.values(), ({ supervisor }) => supervisor.current.number);
  }

  /** No service is on its way down or up. */
  get settled(): boolean {
    return [...this.#started.values()].every((service) => isServing(service) || service.supervisor.down);
  }

  get allServing(): boolean {
    return [...this.#started.values()].every(isServing);
  }

  /** Starts the services in order, each once the last is ready, and then runs `prepare`. */
  start(done: () => void): void {
    const plan = this.#plan.services[this.#started.size];
    if (!plan) {
      this.#prepare(done);
      return;
    }
    const service = superviseService(this.#world, plan, (why) => this.#refuse(['services', plan.name], why));
    this.#started.set(plan.name, service);
    this.when(
      () => isServing(service),
      () => this.start(done),
    );
  }

  /** Starts the services that a fault has left down, so that their state can be read. */
  revive(done: () => void): void {
    this.when(
      () => this.settled,
      () => {
        const down = this.#plan.services.find(({ name }) => this.named(name)?.supervisor.down);
        if (down) this.named(down.name)?.supervisor.replace(down.policy.stop, () => this.revive(done));
        else done();
      },
    );
  }

  /** Stops the services in reverse order. `startAgain` is the way back. */
  stopAll(done: () => void): void {
    const running = this.#plan.services.findLast(({ name }) => this.named(name)?.supervisor.down === false);
    if (!running) done();
    // Deferred, so that the service's own listeners see the exit while the stop is still the latest order.
    else
      this.named(running.name)?.supervisor.stop(running.policy.stop, () =>
        this.#world.clock.after(0, () => this.stopAll(done)),
      );
  }

  /** As `start`, after `stopAll`. */
  startAgain(done: () => void): void {
    this.revive(() => this.#prepare(done));
  }

  #prepare(done: () => void): void {
    const { prepare } = this.#plan;
    if (!prepare) {
      done();
      return;
    }
    const timer = this.#world.clock.after(prepare.timeoutMs, () =>
      this.#refuse(
        ['prepare'],
        `its command was still running after ${formatDuration(prepare.timeoutMs)}. It must exit; if it is just slow, raise prepare.timeout.`,
      ),
    );
    this.#world.processes.run(prepare.command, 0, (failure) => {
      timer.cancel();
      if (failure) this.#refuse(['prepare'], `${failure}. Its output may say why.`);
      else done();
    });
  }
}
