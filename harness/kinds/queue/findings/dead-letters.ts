import { pluralise } from '../../../core/primitives/format.js';
import { type QueueRule, share, wasOrWere } from './shared/evidence.js';

export const deadLetters: QueueRule = {
  severity: 'warning',
  title: 'Messages used up their attempts',
  cause: 'The messages failed, or were in the batch of a consumer that crashed, more often than queue.attempts allows.',
  fix: 'Allow more attempts, or put dead letters back (workarounds.putBack), and alert on those that remain.',
  detail:
    'Check whether your queue counts attempts or retries: three retries are four attempts. A dead letter that is put back comes after newer messages of its key.',
  adviceFor: ({ plan }) =>
    plan.workarounds.putBack > 0
      ? { fix: 'Allow more attempts, and alert on the dead letters that remain after being put back.' }
      : undefined,
  detect: ({ plan, metrics: { deadLettered, messages, putBackWrites } }) =>
    deadLettered
      ? `${share(deadLettered, messages, 'message')} ${wasOrWere(deadLettered)} given up after ${pluralise(plan.queue.attempts, 'attempt')}.${putBackWrites ? ` Putting ${deadLettered === 1 ? 'it' : 'them'} back took ${pluralise(putBackWrites, 'write')}.` : ''}`
      : undefined,
};
