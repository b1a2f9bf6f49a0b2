import { ms } from '../../../../../../core/primitives/amounts.js';
import { attemptSpans } from '../../../../../../kinds/jobs/attempt-spans.js';
import { itemRecoveries } from '../../../../../../kinds/jobs/recoveries.js';
import { formatMs } from '../../../../drill-settings.js';
import type { ServiceWork } from '../../../shared/services/service-work.js';
import type { JobsSpec } from '../../build-drill.js';
import type { JobsTarget } from '../../jobs-target.js';
import type { JobsTimings } from '../../jobs-timings.js';
import { itemFacts } from './facts.js';
import { midItem, SLOWER_ITEMS } from './parts.js';

/** A service that takes longer to start leaves the worker too little time, and nothing is found. */
const SERVICE_START_MS = 2000;

export const SERVICE_WORK: ServiceWork<JobsTarget, JobsTimings, JobsSpec> = {
  servicesOf: ({ base }) => base.settings.services,
  workMs: ({ itemMs }) => itemMs,
  spec({ fault, ...rest }, timings, { base: { settings } }) {
    if (timings.workComesLater) {
      const afterMs = rest.delaysMs + SERVICE_START_MS;
      const enqueue = { start: 'ready', after: formatMs(afterMs) };
      return { ...rest, enqueue, faults: [{ when: { at: '0ms' }, ...fault }], delaysMs: afterMs, quietMs: 0 };
    }
    // With no item under way at the fault, none is about to be delivered again.
    if (fault.when) return { ...rest, faults: [fault], quietMs: 0 };
    // The enqueue command may need the service too, and is not under test.
    const when = { started: 1, enqueued: settings.enqueue.start === 'ready' || undefined };
    return { ...rest, faults: [{ ...midItem(timings, fault), when }], quietMs: ms(settings.deadline) };
  },
  runsOut: true,
  recoveries: itemRecoveries,
  spans: attemptSpans,
  withoutUse: (service) => `items that need ${service}: these were done without it`,
  facts: itemFacts,
  advice: `${SLOWER_ITEMS}, and enqueue more of them`,
};
