import { roundMs } from '../../core/history/events.js';
import { type Timer, TimerQueue } from '../../core/primitives/timer-queue.js';
import type { Cancellable, Clock } from '../../core/world/clock.js';

/** Longer delays overflow setTimeout. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/** The machine's monotonic clock, which the harness and the keeper share. */
export function monotonicMs(): number {
  const [seconds, nanoseconds] = process.hrtime();
  return seconds * 1e3 + nanoseconds / 1e6;
}

/** How far the wall clock is ahead of the monotonic one. Waits for its next millisecond, to be exact to less than that. */
export function wallAheadMs(): number {
  const ofTick = (): number => {
    const beforeMs = Date.now();
    while (Date.now() === beforeMs);
    return Date.now() - monotonicMs();
  };
  // A reading that was interrupted is too low.
  return Math.max(ofTick(), ofTick());
}

/** Runs all timers from one Node timer, since a Node timer for each request costs more than the send. */
export class SystemClock implements Clock {
  readonly #originMs = monotonicMs();
  readonly #timers = new TimerQueue();
  #timeout: NodeJS.Timeout | undefined;
  #immediate: NodeJS.Immediate | undefined;
  #wakesAtMs = Infinity;
  #closed = false;
  readonly #wake: () => void;
  readonly #stretch: number;

  /** `guarded` wraps the one callback through which every timer fires. The clock runs `stretch` times slower than the machine's. */
  constructor(guarded = (action: () => void): (() => void) => action, stretch = 1) {
    this.#stretch = stretch;
    this.#wake = guarded(() => this.#fireDue());
  }

  nowMs(): number {
    return this.fromMonotonic(monotonicMs());
  }

  fromMonotonic(stampMs: number): number {
    return roundMs((stampMs - this.#originMs) / this.#stretch);
  }

  at(atMs: number, action: () => void): Cancellable {
    return this.#set(Math.max(atMs, this.nowMs()), action);
  }

  after(delayMs: number, action: () => void): Cancellable {
    return this.#set(this.nowMs() + delayMs, action);
  }

  atEndOfInstant(atMs: number, action: () => void): Cancellable {
    return this.at(atMs, action);
  }

  close(): void {
    this.#closed = true;
    this.#sleep();
  }

  #set(atMs: number, action: () => void): Cancellable {
    if (atMs < this.#wakesAtMs) this.#wakeAt(atMs);
    return this.#timers.add(atMs, false, action);
  }

  #sleep(): void {
    clearTimeout(this.#timeout);
    clearImmediate(this.#immediate);
  }

  #wakeAt(atMs: number): void {
    this.#sleep();
    this.#wakesAtMs = atMs;
    if (this.#closed || atMs === Infinity) return;
    const leftMs = (atMs - this.nowMs()) * this.#stretch;
    if (leftMs > 0) this.#timeout = setTimeout(this.#wake, Math.min(Math.ceil(leftMs), LONGEST_TIMEOUT_MS));
    else this.#immediate = setImmediate(this.#wake);
  }

  /** A timer set by these actions waits for the next turn of the event loop, even if due, so that I/O can run. */
  #fireDue(): void {
    const nowMs = this.nowMs();
    const due: (Timer | undefined)[] = [];
    while (this.#timers.nextMs <= nowMs) due.push(this.#timers.take());
    try {
      for (const timer of due) if (!this.#closed) timer?.action?.();
    } finally {
      this.#wakeAt(this.#timers.nextMs);
    }
  }
}
