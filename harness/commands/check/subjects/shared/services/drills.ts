/** The drills that take a service away, apart from the work that they meet. */

import { LEAST_HANG_MS } from '../../../../../kinds/shared/process/services/explanations.js';
import { newWorkerFailsAlike } from '../../../../../kinds/shared/process/services/recovery.js';
import type { ServiceDrill } from './for-each-service.js';

const OUTAGE_MS = 1000;

/** Only a second run, in which the service keeps what it holds, tells the worker's losses from the service's. */
const WITHOUT_RESTART: ServiceDrill['followUp'] = {
  when(run, { preset, args, command, image }) {
    const { history, result } = run;
    if (history.all('new-worker-tried').length > 0) return newWorkerFailsAlike(history);
    // A preset with no options of the user's keeps all that it has confirmed.
    if (preset !== undefined && (args ?? command ?? image) === undefined) return false;
    return result.verdict === 'fail' || result.reasonCode === 'invalid-evidence';
  },
  change: { keepsService: true },
};

export const SERVICE_LATE: ServiceDrill = {
  name: 'service-late',
  group: 'start',
  describe: (service) => `The worker starts while ${service} is away, and ${service} follows.`,
  fault: ({ startMs, keepsService }) => ({
    do: keepsService ? 'cut' : 'stop',
    forMs: OUTAGE_MS + 2 * startMs,
    when: { beforeStart: true },
  }),
  followUp: WITHOUT_RESTART,
};

export const SERVICE_RESTART: ServiceDrill = {
  name: 'service-restart',
  group: 'running',
  describe: (service) => `${service} goes away under load, and is back a second later.`,
  tries: 'a database that is late, restarts or stalls',
  fault: ({ keepsService }, workMs) => ({ do: keepsService ? 'cut' : 'stop', forMs: OUTAGE_MS + workMs }),
  followUp: WITHOUT_RESTART,
};

export const SERVICE_STALL: ServiceDrill = {
  name: 'service-stall',
  group: 'running',
  describe: (service) => `${service} is frozen for a while under load.`,
  fault: ({ outlastsTimeouts }, workMs) => ({
    do: 'freeze',
    target: 'tree',
    forMs: OUTAGE_MS + 2 * workMs + (outlastsTimeouts ? LEAST_HANG_MS : 0),
  }),
  followUp: {
    // Some work was held from the first third of the silence until its end.
    when: ({ history, result }, _, { recoveries, spans }) =>
      result.verdict === 'pass' &&
      recoveries(history).some(({ outage: { fromMs, toMs } }) =>
        [...spans(history)].some((work) => work.fromMs < (2 * fromMs + toMs) / 3 && work.toMs >= toMs),
      ),
    change: { outlastsTimeouts: true },
  },
};
