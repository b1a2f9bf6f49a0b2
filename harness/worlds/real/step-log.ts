import { recordNow } from '../../core/world/record-now.js';
import type { Hold, Side, Steps } from '../../core/world/steps.js';
import type { World } from '../../core/world/world.js';

/** A step that is on record. Its source holds the worker at each side that a trigger has asked for. */
export interface StepUnderWay {
  readonly id: number;
  holdBefore?: (hold: Hold) => void;
  holdAfter?: (hold: Hold) => void;
}

/** Records the steps of every source, and tells each source where a trigger wants the worker held. */
export class StepLog implements Steps {
  readonly #world: Pick<World, 'clock' | 'journal' | 'masks'>;
  readonly flush: () => void;
  #latest: StepUnderWay = { id: 0 };

  constructor(world: Pick<World, 'clock' | 'journal' | 'masks'>, flush: () => void) {
    this.#world = world;
    this.flush = flush;
  }

  begin(label: string, follows?: string, atMs = this.#world.clock.nowMs()): StepUnderWay {
    const { journal, masks } = this.#world;
    const step = { id: this.#latest.id + 1 };
    this.#latest = step;
    // Masked here, so that a trigger meets the label that a history has.
    journal.record({
      type: 'step',
      atMs,
      id: step.id,
      label: masks.text(label),
      follows: follows && masks.text(follows),
    });
    return step;
  }

  replied({ id }: StepUnderWay, bytes: number): void {
    recordNow(this.#world, 'step-replied', { id, bytes });
  }

  hold(side: Side, reached: (hold: Hold) => void): void {
    this.#latest[side === 'before' ? 'holdBefore' : 'holdAfter'] = reached;
  }
}
