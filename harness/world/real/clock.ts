import { roundMs } from '../../history/events.js';
import type { Cancellable, Clock } from '../world.js';

/** Longer delays overflow setTimeout. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/** The machine's monotonic clock, which the harness and the keeper share. */
export function monotonicMs(): number {
  const [seconds, nanoseconds] = process.hrtime();
  return seconds * 1e3 + nanoseconds / 1e6;
}

export class SystemClock implements Clock {
  readonly #originMs = monotonicMs();
  readonly #timers = new Set<Cancellable>();
  #closed = false;

  nowMs(): number {
    return this.fromMonotonic(monotonicMs());
  }

  fromMonotonic(stampMs: number): number {
    return roundMs(stampMs - this.#originMs);
  }

  at(atMs: number, action: () => void): Cancellable {
    let timeout: NodeJS.Timeout | undefined;
    let immediate: NodeJS.Immediate | undefined;
    const timer: Cancellable = {
      cancel: () => {
        clearTimeout(timeout);
        clearImmediate(immediate);
        this.#timers.delete(timer);
      },
    };
    const wait = (): void => {
      const leftMs = atMs - this.nowMs();
      if (leftMs > 0) timeout = setTimeout(fire, Math.min(Math.ceil(leftMs), LONGEST_TIMEOUT_MS));
      else immediate = setImmediate(fire);
    };
    const fire = (): void => {
      // Node's timers count whole milliseconds, and can be early by a fraction of one.
      if (this.nowMs() < atMs) wait();
      else if (this.#timers.delete(timer)) action();
    };
    if (!this.#closed) {
      this.#timers.add(timer);
      wait();
    }
    return timer;
  }

  after(delayMs: number, action: () => void): Cancellable {
    return this.at(this.nowMs() + delayMs, action);
  }

  lastAt(atMs: number, action: () => void): Cancellable {
    return this.at(atMs, action);
  }

  close(): void {
    this.#closed = true;
    for (const timer of this.#timers) timer.cancel();
  }
}
