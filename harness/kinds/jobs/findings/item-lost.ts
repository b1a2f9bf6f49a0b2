import { capitalised, formatDuration, sentences } from '../../../core/primitives/format.js';
import { stopsIn } from '../stops.js';
import { describeWaiting, type ItemRule, itemsWere, leaseLooksAlike, withOutcome } from './shared/evidence.js';

export const itemLost: ItemRule = {
  severity: 'error',
  title: 'An item was enqueued, and not started by the deadline',
  cause:
    'A worker took the item from the queue and died before starting it, and there is no lease, or the lease outlasts the deadline. Or the queue lost the item, or no worker reached it by then.',
  fix: 'Remove an item from the queue only when its work is done, and keep the queue somewhere that outlives the worker. If there is a lease, set deadline past it.',
  detail:
    'Found when, at the deadline, an item has no line in the effects file, and the system does not report it as failed or ' +
    'cancelled. If every item is lost, first check that the worker appends to the file named by EXITDRILL_EFFECTS.',
  countedIn: ['lost'],
  adviceFor({ disruptions, plan, history }) {
    if (disruptions.length === 0)
      return {
        cause:
          'No worker was disturbed. Either the item never reached the queue that the workers read, or the deadline came first, or the worker does not report its items.',
        fix: 'Check the enqueue command, the deadline, and that the worker appends to the file named by EXITDRILL_EFFECTS.',
      };
    const [step] = plan.faults.flatMap(({ trigger }) =>
      trigger.on === 'step' && trigger.minReply ? trigger.label : [],
    );
    return step && stopsIn(history).length > 0
      ? {
          cause: `The stop signal came while the worker waited for the reply to "${step}". The queue had handed the item out, and did not deliver it again by the deadline.`,
          fix: 'Let a fetch that is under way finish, and do its item or put it back. Better, fetch under a lease, as BLMOVE to a list of items in progress does. If there is a lease, set deadline past it.',
        }
      : undefined;
  },
  detect(evidence) {
    const lost = withOutcome(evidence, 'lost');
    if (lost.length === 0) return undefined;
    const [first] = evidence.disruptions;
    return sentences(
      `${itemsWere(lost)} not started by the deadline.`,
      evidence.results.length === lost.length && 'No worker wrote any line to the effects file.',
      first &&
        `${capitalised(first.what)} ${formatDuration(first.atMs)} into the run. ${leaseLooksAlike(evidence, first)}`,
      describeWaiting(evidence),
    );
  },
};
