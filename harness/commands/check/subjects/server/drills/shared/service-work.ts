import { requestRecoveries } from '../../../../../../kinds/http/recoveries.js';
import { LEAST_HANG_MS } from '../../../../../../kinds/shared/process/services/explanations.js';
import { formatMs } from '../../../../drill-settings.js';
import type { ServiceWork } from '../../../shared/services/service-work.js';
import type { DrillSpec } from '../../build-drill.js';
import type { ServerTarget } from '../../server-target.js';
import type { ServerTimings } from '../../server-timings.js';
import { afterWarmUp, BURST, OUTCOMES, steady } from './parts.js';

/** Requests pile up while a service is silent. A route is loaded as if it took this long, which gives 20 a second. */
const LEAST_BURST_MS = 250;

export const SERVICE_WORK: ServiceWork<ServerTarget, ServerTimings, DrillSpec> = {
  servicesOf: ({ base }) => base?.sections.services,
  workMs: ({ burstMs }) => burstMs,
  spec({ services, supervisor, fault }, timings, target) {
    const load = {
      ...steady({ ...timings, burstMs: Math.max(timings.burstMs, LEAST_BURST_MS) }, target),
      until: 'recovered',
      timeout: formatMs(LEAST_HANG_MS + timings.burstMs),
    };
    return {
      services,
      supervisor,
      // A warm-up would hide how long a worker takes to use a service that was late.
      load: [fault.when ? load : afterWarmUp(timings, load)],
      faults: [fault.when ? fault : { ...fault, when: { answered: BURST }, needsInFlight: true }],
      varies: [...OUTCOMES, 'sent', 'restarts'],
    };
  },
  recoveries: requestRecoveries,
  spans: ({ requests }) => requests.map(({ sentMs, endedMs }) => ({ fromMs: sentMs, toMs: endedMs })),
  withoutUse: (service, { method, path, base }) =>
    `a route that needs ${service}: ${base?.flow?.givesRequest ? 'the flow' : `${method} ${path}`} was answered without it (--path)`,
};
