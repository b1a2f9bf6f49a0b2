import { requestsAtSignals } from '../../../../../kinds/http/request-work.js';
import { formatMs } from '../../../drill-settings.js';
import type { ServerDrill } from '../server-drill.js';
import { afterWarmUp, BURST, NO_DRAIN, OUTCOMES, STOP } from './shared/parts.js';

export const slowReader: ServerDrill = {
  name: 'slow-reader',
  group: 'stop',
  description: 'The stop signal, while clients are slow to read their responses.',
  skipAfter: NO_DRAIN,
  spec: (timings) => ({
    load: [afterWarmUp(timings, { burst: BURST, readAfter: formatMs(500 + timings.burstMs - timings.workMs) })],
    faults: [
      { ...STOP, when: { responding: 1 }, after: formatMs(30 + Math.min(timings.burstMs - timings.workMs, 200)) },
    ],
    varies: OUTCOMES,
  }),
  notTried: (history) => [
    requestsAtSignals(history).size === 0 &&
      "a response too large for the kernel's buffers (--path to one of 16 MiB or more)",
  ],
};
