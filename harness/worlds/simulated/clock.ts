import { roundMs } from '../../core/history/events.js';
import { TimerQueue } from '../../core/primitives/timer-queue.js';
import type { Cancellable, Clock } from '../../core/world/clock.js';

/** Virtual time: it jumps from one timer to the next. */
export class VirtualClock implements Clock {
  readonly #timers = new TimerQueue();
  #nowMs = 0;

  nowMs(): number {
    return this.#nowMs;
  }

  at(atMs: number, action: () => void): Cancellable {
    return this.#set(atMs, false, action);
  }

  after(delayMs: number, action: () => void): Cancellable {
    return this.#set(this.#nowMs + delayMs, false, action);
  }

  atEndOfInstant(atMs: number, action: () => void): Cancellable {
    return this.#set(atMs, true, action);
  }

  /** Fires the next timer. False if there is none. */
  step(): boolean {
    const timer = this.#timers.take();
    if (timer?.action) {
      this.#nowMs = timer.atMs;
      timer.action();
    }
    return timer !== undefined;
  }

  #set(atMs: number, last: boolean, action: () => void): Cancellable {
    return this.#timers.add(Math.max(roundMs(atMs), this.#nowMs), last, action);
  }
}
