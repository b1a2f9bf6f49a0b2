import type { PhaseStart } from '../experiment/experiment.js';
import { isServing } from '../supervisor/fleet.js';
import type { Rig } from './rig.js';

/** When the phase starts, or why it never will. */
type Start = number | 'never-ready' | 'never-signalled';

/** Waits for the events that phases of load start on. No such wait is longer than `worker.ready.timeout`. */
export class PhaseStarts {
  readonly #rig: Rig;
  #firstSignalMs: number | undefined;
  /** The newest generation when the latest phase began. */
  #loadedGeneration = 1;

  constructor(rig: Rig) {
    this.#rig = rig;
    rig.world.journal.on('signalled', ({ atMs }) => {
      this.#firstSignalMs ??= atMs;
    });
  }

  await({ on, afterMs }: PhaseStart, previousEndMs: number, done: (start: Start) => void): void {
    const { world, fleet, traffic } = this.#rig;
    const newest = (): number => Math.max(...fleet.all.map(({ supervisor }) => supervisor.current.number));
    const startFrom = (eventMs = world.clock.nowMs()): void => {
      this.#loadedGeneration = newest();
      done(Math.max(eventMs + afterMs, previousEndMs));
    };
    const readyFrom = (generation: number): void =>
      this.#awaitOrGiveUp(
        () => newest() >= generation && fleet.live.length > 0 && fleet.live.every(isServing),
        (ready) => (ready ? startFrom() : done('never-ready')),
      );

    const waits: Record<PhaseStart['on'], () => void> = {
      launch: () => startFrom(0),
      previous: () => startFrom(previousEndMs),
      settled: () => traffic.when(() => traffic.open === 0, startFrom),
      ready: () => readyFrom(1),
      restarted: () => readyFrom(this.#loadedGeneration + 1),
      signalled: () =>
        this.#awaitOrGiveUp(
          () => this.#firstSignalMs !== undefined,
          (signalled) => (signalled ? startFrom(this.#firstSignalMs) : done('never-signalled')),
        ),
    };
    waits[on]();
  }

  #awaitOrGiveUp(holds: () => boolean, done: (held: boolean) => void): void {
    const { world, plan, fleet } = this.#rig;
    const down = (): boolean => fleet.live.length > 0 && fleet.live.every(({ supervisor }) => supervisor.down);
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
    const heard = (): void => {
      check();
      // A replica that a deploy has added hears of the event later than we do.
      if (fleet.all.length > plan.worker.replicas) world.clock.after(0, check);
    };
    const timer = world.clock.after(plan.worker.ready.timeoutMs, finish);
    const listeners = (['ready', 'signalled', 'exited'] as const).map((type) => world.journal.on(type, heard));
    check();
  }
}
