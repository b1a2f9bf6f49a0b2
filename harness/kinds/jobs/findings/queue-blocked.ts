import { formatDuration, formatNumber, pluralise } from '../../../core/primitives/format.js';
import { type ItemRule, withOutcome } from './shared/evidence.js';

export const queueBlocked: ItemRule = {
  severity: 'error',
  title: 'The workers are up and items are waiting, yet nothing moves',
  cause:
    'Jobs whose workers have died still fill the slots, or the worker hangs, or has lost its connection to the queue.',
  fix: 'Give running jobs a heartbeat, and free the slot of one whose heartbeat is too old. Alert on the age of the oldest waiting item.',
  detail:
    'Found when a worker is alive at the deadline, the last items were never started, and the effects file has long been silent. ' +
    'From outside, a queue that has forgotten those items looks the same: if the inspect command reports `waiting`, that decides it.',
  countedIn: ['lost'],
  detect(evidence) {
    const { history, results, disruptions } = evidence;
    const waiting = history.all('inspected')[0]?.waiting;
    const neverStarted = results.length - 1 - results.findLastIndex(({ outcome }) => outcome !== 'lost');
    const lastMs = history.all('effect').findLast(({ verb }) => verb !== 'queued')?.atMs;
    const alive = history.generations.some(({ exit, upMs }) => !exit && upMs !== undefined);
    const held =
      waiting === undefined ? disruptions.length > 0 || withOutcome(evidence, 'stuck').length > 0 : waiting > 0;
    if (!alive || !held || neverStarted === 0 || lastMs === undefined) return undefined;
    const view = waiting === undefined ? '' : ` By the system's own view, ${formatNumber(waiting)} waited.`;
    return `The worker was up, and nothing moved for the last ${formatDuration(history.endMs - lastMs)}, with ${pluralise(neverStarted, 'item')} not started.${view}`;
  },
};
