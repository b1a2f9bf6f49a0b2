/** A base class for state that other code waits on, like a condition variable. */
export class Waiters {
  readonly #waiting = new Set<{ readonly holds: () => boolean; readonly action: () => void }>();

  /** Calls `action` once: now if `holds` is true, or else at the first `notifyWaiters` that finds it true. */
  when(holds: () => boolean, action: () => void): void {
    if (holds()) action();
    else this.#waiting.add({ holds, action });
  }

  notifyWaiters(): void {
    for (const waiter of this.#waiting) {
      if (!waiter.holds()) continue;
      // Deleted first, since the action may notify again.
      this.#waiting.delete(waiter);
      waiter.action();
    }
  }
}
