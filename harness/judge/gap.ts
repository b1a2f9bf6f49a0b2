import type { ReasonCode } from './reason-codes.js';

/** Something wrong with a set of runs as a whole. Any gap rules out a pass, even under --allow-inconclusive. */
export interface Gap {
  readonly verdict: 'inconclusive' | 'fail';
  readonly reasonCode: ReasonCode;
  readonly reason: string;
}

export const gap = (reason: string, reasonCode: ReasonCode = 'runs-missing'): Gap => ({
  verdict: 'inconclusive',
  reasonCode,
  reason,
});

export const INTERRUPTED = gap('it was interrupted', 'interrupted');
