import { disruptionOf, type ItemRule, itemsWere, overlapped, withOutcome } from './shared/evidence.js';

export const staleWorker: ItemRule = {
  severity: 'error',
  title: 'A worker went on with an item after it had been given to another',
  cause: "The worker's lease lapsed while it was frozen, cut off or orphaned, and nothing stopped it from finishing.",
  fix: "Fence the effect: commit it only if the attempt's number or token is still the current one, in the same transaction.",
  detail:
    'Found when an item is started again while an attempt is still open, and both attempts end in `done`. A queue may refuse the late ' +
    'acknowledgement, and report a clean run, but by then the effect has happened twice. Checking the lease before the effect only narrows the gap.',
  timingIndependent: true,
  countedIn: ['duplicated'],
  adviceFor(evidence) {
    const shared = withOutcome(evidence, 'duplicated').filter(overlapped);
    const undisturbed = shared.filter((result) => !disruptionOf(result, evidence));
    if (undisturbed.length === 0) return undefined;
    const which = undisturbed.length < shared.length ? 'Some of these items met no fault' : 'No worker was disturbed';
    return {
      cause: `${which}. Either the work outlasts its lease, or two workers can take one item, or the item was enqueued twice.`,
    };
  },
  detect(evidence) {
    const shared = withOutcome(evidence, 'duplicated').filter(overlapped);
    const disruption = disruptionOf(shared[0], evidence);
    const after = disruption ? ` after ${disruption.what}` : ' while the first attempt was still open';
    return shared[0] && `${itemsWere(shared)} started again${after}, and both attempts ran to the end.`;
  },
};
