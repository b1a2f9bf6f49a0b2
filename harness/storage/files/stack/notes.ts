import type { Problem, SourceLocation } from '../../../core/primitives/bad-input.js';

/** A key of a Compose file, an env file or a Dockerfile. */
export interface Origin {
  readonly key: string;
  readonly place: SourceLocation;
}

/** `outside`: the run may connect to what it did not start. `check`: taken, but the user may have to act. */
export type NoteSort = 'outside' | 'check' | 'not-taken';

export interface Note extends Problem {
  readonly sort: NoteSort;
}

/** What the user is told beside the experiment. A message never quotes a value, which may be a secret. */
export class Notes {
  readonly #notes = new Map<string, Note>();

  get all(): Note[] {
    return [...this.#notes.values()];
  }

  /** An env file that several services read gets each note once. */
  add(sort: NoteSort, { key, place }: Origin, message: string): void {
    this.#notes.set(JSON.stringify([place, key, message]), { sort, key, place, message });
  }
}
