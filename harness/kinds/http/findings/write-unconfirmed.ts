import { pluralise } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { trustedWrites } from '../writes/trust.js';

export const writeUnconfirmed: ProcessRule = {
  severity: 'note',
  title: 'A write is stored, and its client was never told so',
  cause:
    'The request failed or timed out, and its write went through all the same, before or after that. No server can rule that out.',
  fix: 'The client cannot know what happened, so give each write an idempotency key, and let the client send it again.',
  detail: 'Found when the audit finds the `{id}` of a request that was rejected or dropped on every attempt.',
  timingIndependent: true,
  detect({ history }) {
    const count = trustedWrites(history)?.filter(({ outcome }) => outcome === 'unconfirmed').length;
    return count
      ? `${pluralise(count, 'write that was not answered is', 'writes that were not answered are')} stored.`
      : undefined;
  },
};
