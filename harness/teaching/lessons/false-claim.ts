/** The text round a marker is no longer true of the figures, so nothing may be written. The exit code is 1. */
export class FalseClaimError extends Error {
  override readonly name = 'FalseClaimError';

  constructor(what: string, fix: string) {
    super(`${what}. No file was written. ${fix}`);
  }
}
