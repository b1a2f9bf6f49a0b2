import { onAnySignal } from '../services/signals.js';
import { isServing } from '../supervisor/replica-set.js';
import type { PhaseStart } from './plan.js';
import type { RunContext } from './run-context.js';

/** A phase's start time, or why there is none. `no-event`: the awaited signal or restart never came. */
type Start = number | 'never-ready' | 'no-event';

/** Waits for the events that phases of load start on. No such wait is longer than `worker.ready.timeout`. */
export class PhaseStarts {
  readonly #context: RunContext;
  #firstSignalMs: number | undefined;
  /** The newest generation when the latest phase began. */
  #loadedGeneration = 1;
  /** How often services had been started by then. */
  #loadedServices: number;
  #loadBegan = false;

  constructor(context: RunContext) {
    this.#context = context;
    this.#loadedServices = context.services.generations;
    onAnySignal(context.world, (atMs) => {
      this.#firstSignalMs ??= atMs;
    });
  }

  /** The time limit of a wait counts from `busyUntilMs`, if that is later than now. */
  await({ on, afterMs }: PhaseStart, previousEndMs: number, done: (start: Start) => void, busyUntilMs = 0): void {
    const { world, replicaSet, tracker, services, launchedMs } = this.#context;
    const startFrom = (eventMs = world.clock.nowMs()): void => {
      this.#loadedGeneration = replicaSet.newestGeneration;
      this.#loadedServices = services.generations;
      this.#loadBegan = true;
      done(Math.max(eventMs + afterMs, previousEndMs));
    };
    const readyFrom = (generation: number): void =>
      this.#awaitOrGiveUp(
        busyUntilMs,
        () =>
          (replicaSet.newestGeneration >= generation || services.generations > this.#loadedServices) &&
          services.settled &&
          this.#allAreReady(),
        (ready) => (ready ? startFrom() : done(this.#noneHasFailed() ? 'no-event' : 'never-ready')),
      );

    const waits: Record<PhaseStart['on'], () => void> = {
      launch: () => startFrom(launchedMs),
      previous: () => startFrom(previousEndMs),
      settled: () => tracker.when(() => tracker.open === 0, startFrom),
      ready: () => readyFrom(1),
      restarted: () => readyFrom(this.#loadedGeneration + 1),
      signalled: () =>
        this.#awaitOrGiveUp(
          busyUntilMs,
          () => this.#firstSignalMs !== undefined,
          (signalled) => (signalled ? startFrom(this.#firstSignalMs) : done('no-event')),
        ),
    };
    waits[on]();
  }

  /** Ignores replicas that were stopped, or that stayed down under load: those will never be ready. */
  #allAreReady(): boolean {
    const awaited = this.#context.replicaSet.live.filter(
      ({ supervisor }) => !supervisor.stopOrdered && !(this.#loadBegan && supervisor.down),
    );
    return awaited.length > 0 && awaited.every(isServing);
  }

  #noneHasFailed(): boolean {
    return (
      this.#allAreReady() &&
      this.#context.replicaSet.live.every((replica) => isServing(replica) || replica.supervisor.stopOrdered)
    );
  }

  #awaitOrGiveUp(busyUntilMs: number, holds: () => boolean, done: (held: boolean) => void): void {
    const { world, plan, replicaSet, services } = this.#context;
    const down = (): boolean =>
      replicaSet.live.length > 0 && replicaSet.live.every(({ supervisor }) => supervisor.down);
    let waiting = true;
    const finish = (): void => {
      waiting = false;
      timer.cancel();
      for (const stopListening of listeners) stopListening();
      done(holds());
    };
    const check = (): void => {
      if (waiting && (holds() || down())) finish();
    };
    const onEvent = (): void => {
      check();
      // Check again later: the supervisor of a replica added by a deploy gets the event after this listener.
      if (replicaSet.all.length > plan.worker.replicas) world.clock.after(0, check);
    };
    const timer = world.clock.at(
      Math.max(world.clock.nowMs(), busyUntilMs, services.awayUntilMs) + plan.worker.ready.timeoutMs,
      finish,
    );
    const listeners = (['ready', 'ready-again', 'signalled', 'exited', 'service', 'cut-ended'] as const).map((type) =>
      world.journal.on(type, onEvent),
    );
    check();
  }
}
