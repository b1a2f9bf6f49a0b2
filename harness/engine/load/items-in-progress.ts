import { Waiters } from '../../core/primitives/waiters.js';
import type { World } from '../../core/world/world.js';

/** The items whose last line in the effects file is `start`, on any replica. */
export class ItemsInProgress extends Waiters {
  /** Each with its line, which tells one start of an item from the next. */
  readonly #starts = new Map<string, object>();

  constructor({ journal }: World) {
    super();
    journal.on('effect', (line) => {
      if (line.verb === 'start') this.#starts.set(line.key, line);
      else if (line.verb !== 'queued') this.#starts.delete(line.key);
      this.notifyWaiters();
    });
  }

  /** Calls `then` once each item that is in progress now has ended, or has been started again. */
  whenOverOrTakenOver(then: () => void): void {
    const now = [...this.#starts];
    this.when(() => now.every(([id, line]) => this.#starts.get(id) !== line), then);
  }
}
