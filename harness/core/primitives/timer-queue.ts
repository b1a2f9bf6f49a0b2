import TinyQueue from 'tinyqueue';

/** Added to the rank of a timer that must run after all others of the same instant. */
const LAST = 2 ** 40;
const SWEEP_FROM = 256;

export class Timer {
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

/** The timers of a clock, soonest first. Those of one instant come in the order they were set. */
export class TimerQueue {
  #timers = new TinyQueue<Timer>([], inOrder);
  #sweepAt = SWEEP_FROM;
  #made = 0;

  /** When the next timer is due. */
  get nextMs(): number {
    while (this.#timers.length > 0 && !this.#timers.peek()?.action) this.#timers.pop();
    return this.#timers.peek()?.atMs ?? Infinity;
  }

  add(atMs: number, last: boolean, action: () => void): Timer {
    const timer = new Timer(atMs, (last ? LAST : 0) + this.#made++, action);
    this.#timers.push(timer);
    if (this.#timers.length > this.#sweepAt) this.#sweep();
    return timer;
  }

  take(): Timer | undefined {
    return this.#timers.pop();
  }

  /** Drops cancelled timers. Nearly every request's timeout is cancelled long before it is due. */
  #sweep(): void {
    this.#timers = new TinyQueue(
      this.#timers.data.filter(({ action }) => action),
      inOrder,
    );
    this.#sweepAt = Math.max(SWEEP_FROM, 2 * this.#timers.length);
  }
}
