import { withFullStop } from '../../../core/primitives/format.js';
import { invariantBroken as ofWorker } from '../../shared/process/findings/invariant-broken.js';
import { brokenInvariants } from '../../shared/process/invariants.js';
import { type BatchRule, whatWasDone } from './shared/evidence.js';

/** No round follows one that breaks an invariant. */
export const invariantBroken: BatchRule = {
  ...ofWorker,
  adviceFor: undefined,
  detect({ history, plan, rounds }) {
    const broken = brokenInvariants(history);
    const last = rounds.at(-1);
    if (!last || broken.length === 0) return undefined;
    return [
      `${whatWasDone(plan, last)}.`,
      ...broken.map(({ name, seen = '' }) => `"${name}" is broken: ${withFullStop(seen)}`),
    ].join(' ');
  },
};
