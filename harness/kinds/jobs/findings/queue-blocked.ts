import { formatDuration, pluralise, sentences } from '../../../core/primitives/format.js';
import { describeWaiting, type ItemRule, waitingIn, withOutcome } from './shared/evidence.js';

export const queueBlocked: ItemRule = {
  severity: 'error',
  title: 'The workers are up and items are waiting, yet nothing moves',
  cause:
    'Jobs whose workers have died still fill the slots, for good or under a lease that outlasts the deadline. Or the worker hangs, or has lost its connection to the queue.',
  fix: 'Give running jobs a heartbeat, and free the slot of one whose heartbeat is too old. If there is a lease, set deadline past it. Alert on the age of the oldest waiting item.',
  detail:
    'Found when a worker is alive at the deadline, the last items were never started, and the effects file has long been silent. ' +
    'From outside, a queue that has forgotten those items looks the same: if the inspect command reports `waiting`, that decides it.',
  countedIn: ['lost'],
  detect(evidence) {
    const { history, results, disruptions } = evidence;
    const waiting = waitingIn(evidence);
    const neverStarted = results.length - 1 - results.findLastIndex(({ outcome }) => outcome !== 'lost');
    const lastMs = history.all('effect').findLast(({ verb }) => verb !== 'queued')?.atMs;
    const alive = history.generations.some(({ exit, upMs }) => !exit && upMs !== undefined);
    const held =
      waiting === undefined ? disruptions.length > 0 || withOutcome(evidence, 'stuck').length > 0 : waiting > 0;
    if (!alive || !held || neverStarted === 0 || lastMs === undefined) return undefined;
    return sentences(
      `The worker was up, and nothing moved for the last ${formatDuration(history.endMs - lastMs)}, with ${pluralise(neverStarted, 'item')} not started.`,
      describeWaiting(evidence),
    );
  },
};
