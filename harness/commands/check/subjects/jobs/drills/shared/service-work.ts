import { ms } from '../../../../../../core/primitives/amounts.js';
import { attemptSpans } from '../../../../../../kinds/jobs/attempt-spans.js';
import { itemRecoveries } from '../../../../../../kinds/jobs/recoveries.js';
import type { ServiceWork } from '../../../shared/services/service-work.js';
import type { JobsSpec } from '../../build-drill.js';
import type { JobsTarget } from '../../jobs-target.js';
import type { JobsTimings } from '../../jobs-timings.js';
import { itemFacts } from './facts.js';
import { midItem, SLOWER_ITEMS } from './parts.js';

export const SERVICE_WORK: ServiceWork<JobsTarget, JobsTimings, JobsSpec> = {
  servicesOf: ({ base }) => base.settings.services,
  workMs: ({ itemMs }) => itemMs,
  spec({ fault, ...rest }, timings, { base: { settings } }) {
    // With no item under way at the fault, none is about to be delivered again.
    if (fault.when) return { ...rest, faults: [fault], quietMs: 0 };
    // The enqueue command may need the service too, and is not under test.
    const when = { started: 1, enqueued: settings.enqueue.start === 'ready' || undefined };
    return { ...rest, faults: [{ ...midItem(timings, fault), when }], quietMs: ms(settings.deadline) };
  },
  recoveries: itemRecoveries,
  spans: attemptSpans,
  withoutUse: (service) => `items that need ${service}: these were done without it`,
  facts: itemFacts,
  advice: `${SLOWER_ITEMS}, and enqueue more of them`,
};
