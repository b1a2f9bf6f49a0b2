import { CHECK_DEFAULTS } from '../../../../../kinds/shared/check-options.js';
import { formatMs } from '../../../drill-settings.js';
import { probeKeysOf } from '../protocol-options.js';
import type { ServerDrill } from '../server-drill.js';
import { afterWarmUp, BURST, OUTCOMES, rateFor } from './shared/parts.js';

export const liveness: ServerDrill = {
  name: 'liveness',
  group: 'running',
  description: 'A liveness probe, with a timeout of one second, while six clients keep it busy.',
  option: { given: ({ liveness }) => liveness, usage: '--liveness', tries: 'liveness probes under load' },
  suggests: ({ liveness, ready }) =>
    ready && !liveness ? { option: '--liveness', tries: 'liveness probes under load' } : undefined,
  spec: (timings, target) => ({
    supervisor: {
      liveness: {
        ...probeKeysOf(target.liveness === true ? (target.ready ?? CHECK_DEFAULTS.ready) : target.liveness, target),
        interval: '250ms',
        timeout: '1s',
        failures: 3,
        begins: 'ready',
      },
    },
    grace: '1s',
    load: [
      afterWarmUp(timings, {
        rate: rateFor(BURST, timings.workMs),
        duration: formatMs(Math.max(1500, 3 * timings.workMs)),
      }),
    ],
    varies: OUTCOMES,
  }),
  omitsDowntime: true,
};
