/** A base for state that others wait on, as a condition variable is used. */
export class Waiters {
  /** Replaced, never mutated, so that an action may add or notify waiters during the loop. */
  #waiting: readonly { readonly holds: () => boolean; readonly action: () => void }[] = [];

  /** Calls `action` once: now if `holds` is true, or else at the first `notifyWaiters` that finds it true. */
  when(holds: () => boolean, action: () => void): void {
    if (holds()) action();
    else this.#waiting = [...this.#waiting, { holds, action }];
  }

  notifyWaiters(): void {
    for (const waiter of this.#waiting) {
      if (!this.#waiting.includes(waiter) || !waiter.holds()) continue;
      this.#waiting = this.#waiting.filter((other) => other !== waiter);
      waiter.action();
    }
  }
}
