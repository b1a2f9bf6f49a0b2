import type { OutcomeOf } from '../experiment/vocabulary.js';

/** A request, an item or a message, as far as a timeline needs it. */
export interface Unit {
  readonly id: number;
  readonly plannedMs: number;
  /** When work on it could begin, if it ever could. */
  readonly writtenMs: number | undefined;
  readonly endedMs: number;
  readonly outcome: OutcomeOf;
}

/** What there is to say of one that is shown by itself. */
export interface Detail {
  /** Where it is not known by its number. */
  readonly name?: string;
  /** The status, the cause of a drop, or the like. */
  readonly how: string;
  readonly generation?: number;
  readonly stage?: string;
  /** What it fell to, as the end of a sentence. */
  readonly why?: string;
  /** Each time that work on it began. */
  readonly startsMs?: readonly number[];
}

export interface Units<Each extends Unit = Unit> {
  readonly all: readonly Each[];
  detailOf(unit: Each): Detail;
}
