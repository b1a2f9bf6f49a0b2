import type { PhaseStart } from '../experiment/experiment.js';
import type { Rig } from './rig.js';

/** When the phase starts, or why it never will. */
type Start = number | 'never-ready' | 'never-signalled';

/** Waits for the events that phases of load start on. No such wait is longer than `worker.ready.timeout`. */
export class PhaseStarts {
  readonly #rig: Rig;
  #firstSignalMs: number | undefined;
  /** The generation that the latest phase began on. */
  #loadedGeneration = 1;

  constructor(rig: Rig) {
    this.#rig = rig;
    rig.world.journal.on('signalled', ({ atMs }) => {
      this.#firstSignalMs ??= atMs;
    });
  }

  await({ on, afterMs }: PhaseStart, previousEndMs: number, done: (start: Start) => void): void {
    const { world, supervisor, traffic } = this.#rig;
    const startFrom = (eventMs = world.clock.nowMs()): void => {
      this.#loadedGeneration = supervisor.current.number;
      done(Math.max(eventMs + afterMs, previousEndMs));
    };
    const readyFrom = (generation: number): void =>
      this.#awaitOrGiveUp(
        () =>
          supervisor.current.number >= generation && supervisor.current.state === 'ready' && supervisor.current.wanted,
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
    const { world, plan, supervisor } = this.#rig;
    const finish = (): void => {
      timer.cancel();
      for (const stopListening of listeners) stopListening();
      done(holds());
    };
    const check = (): void => {
      if (holds() || supervisor.down) finish();
    };
    const timer = world.clock.after(plan.worker.ready.timeoutMs, finish);
    const listeners = (['ready', 'signalled', 'exited'] as const).map((type) => world.journal.on(type, check));
    check();
  }
}
