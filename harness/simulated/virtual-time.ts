import type { Journal } from '../history/journal.js';
import { VirtualClock } from './clock.js';

/** Between turns the event loop runs, so that Ctrl-C is heard. */
const STEPS_PER_TURN = 20_000;

/** A virtual clock that runs by itself until the journal has ended. */
export class VirtualTime {
  readonly clock = new VirtualClock();
  readonly journal: Journal;
  #nextTurn: NodeJS.Immediate;

  constructor(journal: Journal) {
    this.journal = journal;
    this.#nextTurn = this.#scheduleTurn();
  }

  async close(): Promise<void> {
    clearImmediate(this.#nextTurn);
  }

  #turn(): void {
    for (let step = 0; step < STEPS_PER_TURN; step++) if (this.journal.ended || !this.clock.step()) return;
    this.#nextTurn = this.#scheduleTurn();
  }

  #scheduleTurn(): NodeJS.Immediate {
    return setImmediate(this.journal.guarded(() => this.#turn()));
  }
}
