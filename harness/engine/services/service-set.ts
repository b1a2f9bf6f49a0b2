import { sum } from 'd3-array';
import { formatDuration } from '../../core/primitives/format.js';
import type { KeyPath } from '../../core/primitives/key-path.js';
import { Waiters } from '../../core/primitives/waiters.js';
import type { World } from '../../core/world/world.js';
import type { StopPolicy } from '../supervisor/policy.js';
import { isServing, type Replica } from '../supervisor/replica-set.js';
import type { ServicesPlan } from './plan.js';
import { superviseService } from './supervise.js';

/** Ends the run as bad input. `path` leads to the key at fault. */
export type Refuse = (path: KeyPath, message: string) => void;

/** A service that could not reach another may exit this long after that one is back. */
const EXIT_FOLLOWS_WITHIN_MS = 1000;

/** The services of a run. */
export class ServiceSet extends Waiters {
  readonly #world: World;
  readonly #plan: ServicesPlan;
  readonly #refuse: Refuse;
  readonly #started = new Map<string, Replica>();
  readonly #absences = new Set<{ readonly untilMs: number }>();
  /** When a service was last ready, got a signal, or could be reached again. */
  lastChangeMs = 0;
  /** How many faults have acted on a service. */
  faultsFired = 0;
  readonly #faulted = new Set<string>();

  constructor(world: World, plan: ServicesPlan, refuse: Refuse) {
    super();
    this.#world = world;
    this.#plan = plan;
    this.#refuse = refuse;
    world.journal.on('fault-fired', ({ service }) => {
      if (service === undefined) return;
      this.#faulted.add(service);
      this.faultsFired++;
    });
    world.journal.on('service', ({ event, atMs }) => {
      if (event.type === 'ready' || event.type === 'signalled') this.lastChangeMs = atMs;
    });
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

  /** No service is on its way down or up, or is kept away for a time. */
  get settled(): boolean {
    return (
      this.#absences.size === 0 &&
      [...this.#started.values()].every((service) => isServing(service) || service.supervisor.down)
    );
  }

  /** Until when some service is kept away. */
  get awayUntilMs(): number {
    return Math.max(0, ...[...this.#absences].map(({ untilMs }) => untilMs));
  }

  /** How long work may still fail once the services are back. It is 0 until a fault has acted on one. */
  get recoveryMs(): number {
    return Math.max(
      0,
      ...this.#plan.services.map(({ name, recoveryMs }) => (this.#faulted.has(name) ? recoveryMs : 0)),
    );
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
    const service = superviseService(
      this.#world,
      plan,
      (why) => this.#refuse(['services', plan.name], why),
      () => this.#lacksEarlier(plan.name),
    );
    this.#started.set(plan.name, service);
    this.when(
      () => isServing(service),
      () => this.start(done),
    );
  }

  /** Counts a service as away for `forMs`, and from then until `bringBack` calls `back`. */
  keepAway(forMs: number, bringBack: (back: () => void) => void): void {
    const { clock } = this.#world;
    const absence = { untilMs: clock.nowMs() + forMs };
    this.#absences.add(absence);
    clock.after(forMs, () =>
      bringBack(() => {
        this.#absences.delete(absence);
        this.lastChangeMs = clock.nowMs();
        this.notifyWaiters();
      }),
    );
  }

  /** Starts a service that has just been stopped again after `forMs`. Calls `done` when that start is over. */
  startAfter(name: string, forMs: number, policy: StopPolicy, done: () => void): void {
    this.keepAway(forMs, (back) => {
      const supervisor = this.named(name)?.supervisor;
      const awaitStart = (): void => {
        back();
        this.when(() => supervisor?.current.state !== 'starting', done);
      };
      // Another fault may have started it meanwhile.
      if (supervisor?.down) supervisor.replace(policy, awaitStart);
      else awaitStart();
    });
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

  /** Whether a fault keeps away a service that was started before this one, and that this one may need. */
  #lacksEarlier(name: string): boolean {
    const names = [...this.#started.keys()];
    return names.slice(0, names.indexOf(name)).some((earlier) => {
      const current = this.#faulted.has(earlier) ? this.named(earlier)?.supervisor.current : undefined;
      const backMs = current?.isActive ? (current.readySinceMs ?? Infinity) : Infinity;
      return current !== undefined && this.#world.clock.nowMs() < backMs + EXIT_FOLLOWS_WITHIN_MS;
    });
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
