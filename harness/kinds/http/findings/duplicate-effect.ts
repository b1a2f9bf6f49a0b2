import { countRequests, formatNumber, pluralise } from '../../../core/primitives/format.js';
import { tally } from '../../../core/primitives/statistics.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { trustedWrites } from '../writes/trust.js';

export const duplicateEffect: ProcessRule = {
  severity: 'error',
  title: 'The work of one request was done more than once',
  cause: 'The client sent the request again, and the worker does not check its Idempotency-Key, or had forgotten it.',
  fix: 'Store the key in the same transaction as the effect, and answer a repeated key from that record.',
  detail:
    'Found when the audit finds an `{id}` more than once, or the worker logs `done KEY` more than once for the key of a ' +
    'request that was dropped. No shutdown handler can ' +
    'prevent this: a crash can always fall between the commit and the reply, and the client cannot tell that it did.',
  timingIndependent: true,
  countedIn: ['writesRepeated'],

  adviceFor({ history }) {
    const repeated = trustedWrites(history)?.filter(({ outcome }) => outcome === 'repeated');
    return repeated?.first && !repeated.some(({ retried }) => retried)
      ? {
          cause:
            'The client sent each once. So the worker or a library in it repeated the write, as after a lost connection, or the audit lists a record twice.',
          fix: 'Give the record a unique key, so that a repeated write changes nothing.',
        }
      : undefined;
  },
  detect({ history, losses }) {
    const writes = trustedWrites(history)?.filter(({ outcome }) => outcome === 'repeated');
    if (writes?.first) {
      const retried = writes.filter((write) => write.retried).length;
      return `${pluralise(writes.length, 'write is', 'writes are')} stored more than once. The client had sent ${retried === 0 ? 'none' : formatNumber(retried)} of them again.`;
    }
    const times = tally(history.all('effect').map(({ verb, key }) => (verb === 'done' ? key : undefined)));
    if (times.size === 0) return undefined;
    const repeated = new Set(
      losses.all
        .filter(({ request: { key = '', cause } }) => cause !== undefined && (times.get(key) ?? 0) > 1)
        .map(({ request }) => request.key),
    );
    return repeated.size > 0
      ? `For ${countRequests(repeated.size)} whose reply was lost, the work was done again on the retry.`
      : undefined;
  },
};
