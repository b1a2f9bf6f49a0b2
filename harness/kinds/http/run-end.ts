import type { EventOf } from '../../core/history/events.js';
import { isBroken } from '../../core/history/events.js';
import type { World } from '../../core/world/world.js';
import type { RunEnd } from '../../engine/faults/inject.js';
import type { Generation } from '../../engine/supervisor/generation.js';
import type { ReplicaSet } from '../../engine/supervisor/replica-set.js';
import type { Supervisor } from '../../engine/supervisor/supervisor.js';

/** How long a process that has cut its connections is given to exit. */
const EXIT_WAIT_MS = 1000;
/** How long a descendant is given to exit after its parent. */
const SURVIVOR_WAIT_MS = 600;

/** Decides when a run is over: the load has settled, fired faults have completed, and no process is dying. */
export class HttpRunEnd implements RunEnd {
  loadSettled = false;
  ended = false;
  readonly #world: World;
  readonly #replicaSet: ReplicaSet;
  readonly #onEnd: () => void;
  #keptOpen = 0;
  /** For each generation that has ended a request: whether it broke the connection of its latest. */
  readonly #brokeLastRequest = new WeakMap<Generation, boolean>();

  constructor(world: World, replicaSet: ReplicaSet, onEnd: () => void) {
    this.#world = world;
    this.#replicaSet = replicaSet;
    this.#onEnd = onEnd;

    const ended = (event: EventOf<'answered' | 'rejected' | 'dropped'>): void => {
      const generation = replicaSet.all[(event.replica ?? 1) - 1]?.supervisor.current;
      const cause = event.type === 'dropped' ? event.cause : undefined;
      if (!generation || (cause === 'refused' && generation.state !== 'ready')) return;
      this.#brokeLastRequest.set(generation, isBroken(cause));
    };
    for (const type of ['answered', 'rejected', 'dropped'] as const) world.journal.on(type, ended);
  }

  keepOpen(): () => void {
    this.#keptOpen++;
    return () => {
      this.#keptOpen--;
      this.#check();
    };
  }

  settleLoad(): void {
    this.loadSettled = true;
    this.#check();
  }

  #check(): void {
    const { clock } = this.#world;
    const canEnd = (): boolean => this.loadSettled && this.#keptOpen === 0 && !this.ended;
    const awaitFrom = (index: number): void => {
      const supervisor = this.#replicaSet.all[index]?.supervisor;
      if (supervisor)
        this.#awaitDying(supervisor.current, () => this.#awaitSurvivors(supervisor, () => awaitFrom(index + 1)));
      else if (canEnd()) {
        this.ended = true;
        this.#onEnd();
      }
    };
    clock.atEndOfInstant(clock.nowMs(), () => canEnd() && awaitFrom(0));
  }

  /** Waits for an exit that may be imminent, since requests settle before the exit is seen. */
  #awaitDying(generation: Generation, done: () => void): void {
    const cut = this.#brokeLastRequest.get(generation);
    const awaitIfEnding = (): void =>
      generation.when(() => generation.isActive || generation.pastGrace || !generation.running, done);

    if (!generation.isActive) awaitIfEnding();
    else if (cut) this.#awaitAtMost(EXIT_WAIT_MS, generation, () => !generation.running, awaitIfEnding);
    else if (cut === false || generation.state === 'ready')
      this.#world.processes.whenIdle(generation.number, awaitIfEnding);
    else done();
  }

  /** Waits briefly for descendants, since one that exits just after its parent is no orphan. */
  #awaitSurvivors({ survived }: Supervisor, done: () => void): void {
    const last = survived.at(-1);
    if (last) this.#awaitAtMost(SURVIVOR_WAIT_MS, last, () => last.state === 'gone', done);
    else done();
  }

  #awaitAtMost(waitMs: number, generation: Generation, holds: () => boolean, done: () => void): void {
    let timedOut = false;
    this.#world.clock.after(waitMs, () => {
      timedOut = true;
      generation.notifyWaiters();
    });
    generation.when(() => timedOut || holds(), done);
  }
}
