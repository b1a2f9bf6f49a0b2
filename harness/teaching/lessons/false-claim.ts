/** The text round a marker is no longer true of the figures. The exit code is 1. */
export class FalseClaimError extends Error {
  override readonly name = 'FalseClaimError';

  constructor(what: string, fix = '') {
    super(`${what}. ${fix}`.trim());
  }
}
