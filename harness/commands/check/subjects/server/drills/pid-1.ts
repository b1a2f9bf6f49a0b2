import { formatMs } from '../../../drill-settings.js';
import type { ServerDrill } from '../server-drill.js';
import { afterWarmUp, HELD_OPEN, STOP } from './shared/parts.js';

export const pid1: ServerDrill = {
  name: 'pid-1',
  group: 'stop',
  description: 'The stop signal, with the server as PID 1, as it is in a container.',
  option: {
    given: ({ pid1Coverage }) => (pid1Coverage === 'drilled' ? true : undefined),
    usage: '--profile docker',
    example: '--profile docker',
    tries: 'the server as PID 1 of a container',
    unavailable({ pid1Coverage }) {
      if (typeof pid1Coverage === 'object')
        return { why: `this system gives no PID namespace: ${pid1Coverage.whyNot}` };
      return pid1Coverage === 'settled'
        ? { why: 'the server is PID 1 in every drill already, or has an init', isCovered: true }
        : undefined;
    },
  },
  skipAfter: HELD_OPEN,
  shows: ['pid-1-ignores-signal'],
  spec: (timings, { stop }) => ({
    pid1: true,
    // Well past what the plain stop took, whatever the real grace is.
    grace: formatMs(Math.min(stop?.graceMs ?? Infinity, 3000 + 3 * timings.stopMs)),
    load: [afterWarmUp(timings, { burst: 1 })],
    faults: [{ ...STOP, when: { answered: 1 } }],
  }),
};
