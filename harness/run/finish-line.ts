import type { RunLength } from '../faults/inject.js';
import type { Generation } from '../supervisor/generation.js';
import type { Supervisor } from '../supervisor/supervisor.js';
import type { World } from '../world/world.js';

/** How long a process that has cut its connections is given to exit. */
const EXIT_WAIT_MS = 1000;
/** How long a descendant is given to follow its parent out. */
const SURVIVOR_WAIT_MS = 600;

/** Decides when a run is over: the load has settled, fired faults have completed, and no process is dying. */
export class FinishLine implements RunLength {
  loadSettled = false;
  readonly #world: World;
  readonly #supervisor: Supervisor;
  readonly #crossed: () => void;
  #holds = 0;
  /** The generation that last had a request end on it, and whether it cut that request off. */
  #served: { readonly generation: Generation; readonly cut: boolean } | undefined;

  constructor(world: World, supervisor: Supervisor, crossed: () => void) {
    this.#world = world;
    this.#supervisor = supervisor;
    this.#crossed = crossed;
    const served = (cut: boolean): void => {
      this.#served = { generation: supervisor.current, cut };
    };
    world.journal.on('answered', () => served(false));
    world.journal.on('rejected', () => served(false));
    world.journal.on('dropped', ({ cause }) => {
      const cut = cause !== 'timeout' && cause !== 'malformed';
      if (supervisor.current.state === 'ready' || cause !== 'refused') served(cut);
    });
  }

  hold(): () => void {
    this.#holds++;
    return () => {
      this.#holds--;
      this.#check();
    };
  }

  settleLoad(): void {
    this.loadSettled = true;
    this.#check();
  }

  #check(): void {
    const { clock } = this.#world;
    const free = (): boolean => this.loadSettled && this.#holds === 0;
    clock.lastAt(clock.nowMs(), () => {
      if (free()) this.#awaitDying(() => this.#awaitSurvivors(() => free() && this.#crossed()));
    });
  }

  /** Requests settle before the exit is seen, so look for one that is on its way. */
  #awaitDying(done: () => void): void {
    const generation = this.#supervisor.current;
    const served = this.#served?.generation === generation ? this.#served : undefined;
    const awaitIfEnding = (): void => (generation.wanted ? done() : generation.whenExited(done));

    if (!generation.wanted) generation.whenExited(done);
    else if (served?.cut) this.#awaitAtMost(EXIT_WAIT_MS, generation, () => !generation.running, awaitIfEnding);
    else if (served || generation.state === 'ready') this.#world.processes.whenQuiet(generation.number, awaitIfEnding);
    else done();
  }

  /** A helper that follows its parent out a moment later is no orphan. */
  #awaitSurvivors(done: () => void): void {
    const last = this.#supervisor.survived.at(-1);
    if (last) this.#awaitAtMost(SURVIVOR_WAIT_MS, last, () => last.state === 'gone', done);
    else done();
  }

  #awaitAtMost(waitMs: number, generation: Generation, holds: () => boolean, done: () => void): void {
    let timedOut = false;
    this.#world.clock.after(waitMs, () => {
      timedOut = true;
      generation.wake();
    });
    generation.when(() => timedOut || holds(), done);
  }
}
