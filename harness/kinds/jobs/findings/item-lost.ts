import { capitalised, formatDuration } from '../../../core/primitives/format.js';
import { type ItemRule, itemsWere, withOutcome } from './shared/evidence.js';

export const itemLost: ItemRule = {
  severity: 'error',
  title: 'An item was enqueued, and never started',
  cause:
    'It was taken from the queue, or fetched ahead, by a worker that died before starting it; or no worker was left to take it.',
  fix: 'Remove an item from the queue only when its work is done, and keep the queue somewhere that outlives the worker.',
  detail:
    'Found when, at the deadline, an item has no line in the effects file, and the system does not report it as failed or ' +
    'cancelled. If every item is lost, first check that the worker appends to the file named by EXITDRILL_EFFECTS.',
  countedIn: ['lost'],
  detect(evidence) {
    const lost = withOutcome(evidence, 'lost');
    if (lost.length === 0) return undefined;
    const [first] = evidence.disruptions;
    const silent = evidence.results.length === lost.length ? ' No worker wrote any line to the effects file.' : '';
    return `${itemsWere(lost)} never started.${silent}${first ? ` ${capitalised(first.what)} ${formatDuration(first.atMs)} into the run.` : ''}`;
  },
};
