import type { Cancellable } from '../../core/world/clock.js';
import type { World } from '../../core/world/world.js';
import type { RunEnd } from '../../engine/faults/inject.js';
import { ItemTracker } from './item-tracker.js';
import type { JobsPlan } from './plan.js';

/** With no fault, no exit and no failure, nothing is about to be delivered again. */
const NO_FAULT_QUIET_MS = 500;
/** The run goes on this long after a fault, even past the deadline, to see what a thawed worker does. */
const AFTER_FAULT_MS = 1000;

/** Decides when a run of jobs is over. The run goes on after every item is done, since an item may be done again. */
export class JobsRunEnd implements RunEnd {
  readonly #world: World;
  readonly #items: ItemTracker;
  readonly #onEnd: () => void;
  #quietMs: number;
  #deadlineMs = Infinity;
  #enqueued = false;
  #keptOpen = 0;
  #lastLineMs = 0;
  #lastFaultMs = -Infinity;
  #timer: Cancellable | undefined;
  ended = false;

  constructor(world: World, { items, allowedMs, quietMs }: JobsPlan, onEnd: () => void) {
    const { journal } = world;
    this.#world = world;
    this.#items = new ItemTracker(items);
    this.#onEnd = onEnd;
    this.#quietMs = quietMs ?? NO_FAULT_QUIET_MS;
    // Redelivery can take any time, so without `quiet` the run waits until the deadline.
    const allowRedelivery = (): void => {
      this.#quietMs = quietMs ?? Infinity;
    };

    journal.on('phase-began', ({ atMs }) => this.#update(() => (this.#deadlineMs = atMs + allowedMs)));
    journal.on('enqueued', () => this.#update(() => (this.#enqueued = true)));
    for (const type of ['fault-fired', 'exited'] as const) journal.on(type, () => this.#update(allowRedelivery));
    journal.on('effect', (line) =>
      this.#update(() => {
        this.#items.add(line);
        this.#lastLineMs = line.atMs;
        if (line.verb === 'failed') allowRedelivery();
      }),
    );
  }

  get loadSettled(): boolean {
    return (this.#enqueued && this.#items.allFinished) || this.#world.clock.nowMs() >= this.#deadlineMs;
  }

  keepOpen(): () => void {
    this.#update(() => this.#keptOpen++);
    return () =>
      this.#update(() => {
        this.#keptOpen--;
        this.#lastFaultMs = this.#world.clock.nowMs();
      });
  }

  /** Applies a change, then reschedules the end of the run. */
  #update(change: () => void): void {
    change();
    this.#timer?.cancel();
    const latestMs = Math.max(this.#deadlineMs, this.#lastFaultMs + AFTER_FAULT_MS);
    // With `before-workers`, the items can be finished before every worker is ready and the work has begun.
    const finished = this.#deadlineMs < Infinity && this.#enqueued && this.#items.allFinished;
    const endMs = finished
      ? Math.min(latestMs, Math.max(this.#lastLineMs, this.#lastFaultMs) + this.#quietMs)
      : latestMs;
    if (this.ended || this.#keptOpen > 0 || endMs === Infinity) return;
    this.#timer = this.#world.clock.at(endMs, () => {
      this.ended = true;
      this.#onEnd();
    });
  }
}
