import { formatMs } from '../../../drill-settings.js';
import type { ServerDrill } from '../server-drill.js';
import { afterWarmUp, HELD_OPEN, STOP } from './shared/parts.js';

export const clientAbort: ServerDrill = {
  name: 'client-abort',
  group: 'stop',
  description: 'Clients hang up while their requests are worked on, and in the middle of a body; then the stop signal.',
  skipAfter: HELD_OPEN,
  shows: ['abort-crashes', 'abort-blocks-exit'],
  spec: ({ workMs, stopMs, ...timings }, { method, body, base }) => ({
    load: [
      afterWarmUp(timings, { burst: 2, hangUp: formatMs(Math.min(workMs / 3, 1000)) }),
      {
        burst: 2,
        start: 'settled',
        method: ['GET', 'HEAD'].includes(method.toUpperCase()) ? 'POST' : method,
        body: body || (base?.request.json === undefined ? '{}' : undefined),
        holdBack: '5s',
        hangUp: '50ms',
      },
      // By then the abandoned work has tried to write its responses.
      { burst: 1, start: 'settled', after: formatMs(workMs + 100) },
    ],
    faults: [{ ...STOP, when: { answered: 1 }, patience: formatMs(Math.max(5000, 2 * stopMs)) }],
  }),
  notTried: (history) => [
    !history.all('hung-up').some(({ midway }) => midway) &&
      'a client that hangs up: the server answered first (--path to a slower route)',
  ],
};
