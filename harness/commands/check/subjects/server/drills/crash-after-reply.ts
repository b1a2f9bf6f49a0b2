import { formatMs } from '../../../drill-settings.js';
import type { ServerDrill } from '../server-drill.js';
import { afterWarmUp, BURST, OUTCOMES, RESTART } from './shared/parts.js';

export const crashAfterReply: ServerDrill = {
  name: 'crash-after-reply',
  group: 'crash',
  description: 'SIGKILL just after a write was answered, with others at every stage; then the audit.',
  option: {
    given: ({ base }) => base?.sections.audit,
    usage: '--experiment with an audit',
    tries: 'whether a crash loses answered writes',
  },
  skipAfter: ['port-not-reusable', 'confirmed-write-lost'],
  shows: ['confirmed-write-lost', 'duplicate-effect'],
  races: true,
  spec(timings, { base }) {
    // Only a server whose clients retry must be ready for that.
    const retrying = base?.retries ? { retries: 10, retryAfter: formatMs(Math.max(100, timings.startMs / 2)) } : {};
    const interval = formatMs(Math.max(1, timings.workMs / BURST));
    return {
      supervisor: RESTART,
      load: [
        afterWarmUp(timings, { requests: 2 * BURST, interval, sends: 'write', ...retrying }),
        // A write that no fault follows, as in stop-after-reply.
        afterWarmUp(timings, { burst: 1, sends: 'write', start: 'restarted' }),
      ],
      faults: [{ do: 'kill', target: 'tree', when: { answered: BURST / 2 } }],
      varies: [...OUTCOMES, 'retries', 'recovered'],
    };
  },
};
