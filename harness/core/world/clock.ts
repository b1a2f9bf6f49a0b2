export interface Cancellable {
  cancel(): void;
}

export interface Clock {
  nowMs(): number;
  at(atMs: number, action: () => void): Cancellable;
  after(delayMs: number, action: () => void): Cancellable;
  /** Like `at`, but runs after every other timer that is due at that instant. */
  atEndOfInstant(atMs: number, action: () => void): Cancellable;
}
