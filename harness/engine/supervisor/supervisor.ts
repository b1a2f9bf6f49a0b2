import type { Decision, EventOf, Runtime } from '../../core/history/events.js';
import type { Cancellable } from '../../core/world/clock.js';
import { recordNow } from '../../core/world/record-now.js';
import type { World } from '../../core/world/world.js';
import type { Generation } from './generation.js';
import type { StopPolicy, SupervisorPolicy } from './policy.js';
import { type Exit, restartDecider } from './restart.js';
import { stopGeneration } from './stop.js';

/** Keeps one generation of the worker running, as far as the restart policy allows. */
export class Supervisor {
  /** The newest generation, running or not. */
  current: Generation;
  /** No generation is running, and none will start. */
  down = false;
  /** The latest order was a stop. A replace that is still under way then starts no successor. */
  stopOrdered = false;
  /** Known once a generation listens. */
  runtime: Runtime | undefined;
  readonly #world: World;
  readonly #decide: (exit: Exit) => Decision;
  /** Generations whose descendants have outlived them. */
  readonly #survived = new Map<number, Generation>();
  readonly #spawn: () => Generation;
  readonly #killsSurvivors: boolean;
  #restarts = true;
  #pendingRestart: Cancellable | undefined;

  constructor(world: World, policy: SupervisorPolicy, spawn: () => Generation) {
    this.#spawn = spawn;
    this.#world = world;
    this.#decide = restartDecider(policy.restart);
    this.#killsSurvivors = policy.survivors === 'kill';
    world.journal.on('listening', ({ generation, runtime }) => {
      this.current.hasListened ||= generation === this.current.number;
      this.runtime ??= runtime;
    });
    for (const type of ['ready', 'ready-again', 'unready'] as const)
      world.journal.on(type, ({ atMs }) => {
        this.current.readySinceMs = type === 'unready' ? undefined : atMs;
        this.#setState(this.current, 'ready');
      });
    world.journal.on('exited', (exit) => this.#exited(exit));
    world.journal.on('gone', ({ generation }) => {
      const survived = this.#survived.get(generation);
      this.#survived.delete(generation);
      if (survived) this.#setState(survived, 'gone');
    });
    this.current = this.#spawn();
  }

  get survived(): Generation[] {
    return [...this.#survived.values()];
  }

  /** Stops the worker, and does not restart it. */
  stop(policy: StopPolicy, done: () => void): void {
    this.stopOrdered = true;
    this.#retire(policy, 'stop', () => {
      this.down = this.stopOrdered;
      done();
    });
  }

  /** Stops the worker and starts another, which is passed to `done`, unless a stop is ordered meanwhile. */
  replace(policy: StopPolicy, done: (successor?: Generation) => void): void {
    const outgoing = this.current;
    this.stopOrdered = false;
    this.#retire(policy, 'replace', () => {
      if (this.stopOrdered) return done();
      // Two replacements that overlap share one successor.
      if (this.current === outgoing) this.#startNext();
      done(this.current);
    });
  }

  #retire(policy: StopPolicy, reason: 'stop' | 'replace', done: () => void): void {
    this.#restarts = false;
    this.#pendingRestart?.cancel();
    const generation = this.current;
    stopGeneration(this.#world, generation, policy, reason, () => this.#whenCleared(generation, done));
  }

  /** Waits for killed descendants to exit, so that the port is free for the successor. */
  #whenCleared(generation: Generation, action: () => void): void {
    generation.when(() => !this.#killsSurvivors || generation.state === 'gone', action);
  }

  #startNext(): void {
    this.#restarts = true;
    this.down = false;
    this.current = this.#spawn();
  }

  #exited({ atMs, code, signal, survivors }: EventOf<'exited'>): void {
    const generation = this.current;
    if (survivors) this.#survived.set(generation.number, generation);
    if (survivors && this.#killsSurvivors && !generation.treeStopping)
      generation.signal('SIGKILL', 'tree', 'survivors');
    if (this.#restarts) {
      const unhealthy = generation.stopReason === 'liveness' || generation.stopReason === 'memory';
      const uptimeMs = atMs - generation.spawnedMs;
      const decision = this.#decide({ atMs, uptimeMs, status: signal ?? code ?? 0, unhealthy });
      if (decision.decision === 'restart')
        this.#pendingRestart = this.#world.clock.at(atMs + decision.delayMs, () =>
          this.#whenCleared(generation, () => this.#restarts && this.#startNext()),
        );
      else this.down = true;
      recordNow(this.#world, 'decided', { generation: generation.number, ...decision });
    } else if (this.stopOrdered && generation.stopReason === 'replace') {
      recordNow(this.#world, 'decided', { generation: generation.number, decision: 'stay-down' });
    }
    this.#setState(generation, survivors ? 'survived' : 'gone');
  }

  #setState(generation: Generation, state: Generation['state']): void {
    generation.state = state;
    generation.notifyWaiters();
  }
}
