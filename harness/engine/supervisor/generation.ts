import type { SignalReason, StopReason } from '../../core/history/events.js';
import type { Signal, Target } from '../../core/primitives/signals.js';
import { Waiters } from '../../core/primitives/waiters.js';
import type { Delivery, World } from '../../core/world/world.js';

/** One start of the worker, from its spawn to the end of its last descendant. */
export class Generation extends Waiters {
  readonly number: number;
  readonly spawnedMs: number;
  /** `survived`: the main process has exited, and descendants live on. */
  state: 'starting' | 'ready' | 'survived' | 'gone' = 'starting';
  hasListened = false;
  /** Spawned, and past any start-up probe. */
  hasStarted = false;
  /** Since when the generation has been ready. Undefined before that, and while it fails its readiness probe. */
  readySinceMs: number | undefined;
  stopReason: StopReason | undefined;
  /** SIGKILL is on its way to the main process. */
  killSent = false;
  /** The grace has ended, and the policy sends no SIGKILL. */
  pastGrace = false;
  /** The stop signal went to the whole tree, so descendants get the grace too. */
  treeStopping = false;
  /** The target of each freeze that is under way. */
  readonly frozen: Target[] = [];
  readonly #world: World;

  constructor(world: World, number: number) {
    super();
    this.#world = world;
    this.number = number;
    this.spawnedMs = world.clock.nowMs();
  }

  get running(): boolean {
    return this.state === 'starting' || this.state === 'ready';
  }

  /** Running, with no stop or SIGKILL under way. */
  get isActive(): boolean {
    return this.running && !this.killSent && this.stopReason === undefined;
  }

  markStarted(): void {
    this.hasStarted = true;
    this.notifyWaiters();
  }

  signal(signal: Signal, target: Target, reason: SignalReason, done?: (delivery: Delivery) => void): void {
    const { processes, journal } = this.#world;
    if (signal === 'SIGKILL' && target !== 'listener' && target !== 'children') this.killSent = true;
    processes.signal(this.number, signal, target, (delivery) => {
      const { atMs, ...reached } = delivery;
      if (reached.pids.length > 0)
        journal.record({ type: 'signalled', atMs, generation: this.number, signal, target, reason, ...reached });
      done?.(delivery);
    });
  }
}
