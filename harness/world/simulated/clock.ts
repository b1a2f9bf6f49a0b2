import TinyQueue from 'tinyqueue';
import { roundMs } from '../../history/events.js';
import type { Cancellable, Clock } from '../world.js';

/** Timers made by `lastAt` are ranked behind every other of their instant. */
const LAST = 2 ** 40;

class Timer implements Cancellable {
  readonly atMs: number;
  readonly rank: number;
  action: (() => void) | undefined;

  constructor(atMs: number, rank: number, action: () => void) {
    this.atMs = atMs;
    this.rank = rank;
    this.action = action;
  }

  cancel(): void {
    this.action = undefined;
  }
}

const inOrder = (a: Timer, b: Timer): number => a.atMs - b.atMs || a.rank - b.rank;
const SWEEP_FROM = 256;

/** Virtual time: it jumps from one timer to the next. Timers of one instant fire in the order they were set. */
export class VirtualClock implements Clock {
  #timers = new TinyQueue<Timer>([], inOrder);
  #sweepAt = SWEEP_FROM;
  #nowMs = 0;
  #made = 0;

  nowMs(): number {
    return this.#nowMs;
  }

  at(atMs: number, action: () => void): Cancellable {
    return this.#set(atMs, 0, action);
  }

  after(delayMs: number, action: () => void): Cancellable {
    return this.#set(this.#nowMs + delayMs, 0, action);
  }

  lastAt(atMs: number, action: () => void): Cancellable {
    return this.#set(atMs, LAST, action);
  }

  /** Fires the next timer. False if there is none. */
  step(): boolean {
    const timer = this.#timers.pop();
    if (timer?.action) {
      this.#nowMs = timer.atMs;
      timer.action();
    }
    return timer !== undefined;
  }

  #set(atMs: number, rank: number, action: () => void): Timer {
    const timer = new Timer(Math.max(roundMs(atMs), this.#nowMs), rank + this.#made++, action);
    this.#timers.push(timer);
    if (this.#timers.length > this.#sweepAt) this.#sweep();
    return timer;
  }

  /** Nearly every request's timeout is cancelled long before it is due. */
  #sweep(): void {
    this.#timers = new TinyQueue(
      this.#timers.data.filter(({ action }) => action),
      inOrder,
    );
    this.#sweepAt = Math.max(SWEEP_FROM, 2 * this.#timers.length);
  }
}
