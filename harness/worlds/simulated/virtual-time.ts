import type { Journal } from '../../core/history/journal.js';
import { VirtualClock } from './clock.js';

/** Between turns the event loop runs, so that Ctrl-C is heard. */
const STEPS_PER_TURN = 20_000;

/** Runs an action on a later turn of the event loop, as Node's `setImmediate` does. */
export type Defer = (action: () => void) => unknown;

/** A virtual clock that runs by itself until the journal has ended. */
export class VirtualTime {
  readonly clock = new VirtualClock();
  readonly journal: Journal;
  #closed = false;

  constructor(journal: Journal, defer: Defer) {
    this.journal = journal;
    const turn = journal.guarded(() => {
      for (let step = 0; step < STEPS_PER_TURN; step++) if (this.#closed || journal.ended || !this.clock.step()) return;
      defer(turn);
    });
    defer(turn);
  }

  async close(): Promise<void> {
    this.#closed = true;
  }
}
