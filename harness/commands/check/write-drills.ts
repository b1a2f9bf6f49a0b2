/**
 * The drills that look for lost writes. Each ends with a write that no fault follows, so that an audit which finds nothing
 * is told from a server that has lost everything.
 */

import type { Drill } from './drill.js';
import { HELD_OPEN, OUTCOMES, RESTART } from './drill.js';
import { afterWarmUp, BURST, formatMs } from './drill-parts.js';

export const STOP_AFTER_REPLY: Drill = {
  name: 'stop-after-reply',
  description: 'The stop signal, just after writes were answered; then the audit.',
  option: {
    key: 'listsWrites',
    usage: '--effects, or --experiment with an audit',
    tries: 'whether a stop loses answered writes',
  },
  skipAfter: [...HELD_OPEN, 'port-not-reusable', 'confirmed-write-lost'],
  shows: ['confirmed-write-lost'],
  spec(timings, { base }) {
    const headers = base?.writes ? undefined : { 'Idempotency-Key': '{id}' };
    return {
      supervisor: RESTART,
      load: [
        afterWarmUp(timings, { burst: BURST, headers }),
        afterWarmUp(timings, { burst: 1, headers, start: 'restarted' }),
      ],
      faults: [{ do: 'replace', when: { answered: BURST } }],
    };
  },
};

export const CRASH_AFTER_REPLY: Drill = {
  name: 'crash-after-reply',
  description: 'SIGKILL just after a write was answered, with others at every stage; then the audit.',
  option: { key: 'audit', usage: '--experiment with an audit', tries: 'whether a crash loses answered writes' },
  skipAfter: ['port-not-reusable', 'confirmed-write-lost'],
  shows: ['confirmed-write-lost', 'duplicate-effect'],
  spec(timings, { base }) {
    // Only a server whose clients retry must be ready for that.
    const retrying = base?.retries ? { retries: 10, retryAfter: formatMs(Math.max(100, timings.startMs / 2)) } : {};
    const interval = formatMs(Math.max(1, timings.workMs / BURST));
    return {
      supervisor: RESTART,
      load: [
        afterWarmUp(timings, { requests: 2 * BURST, interval, ...retrying }),
        afterWarmUp(timings, { burst: 1, start: 'restarted' }),
      ],
      faults: [{ do: 'kill', target: 'tree', when: { answered: BURST / 2 } }],
      varies: [...OUTCOMES, 'retries', 'recovered'],
    };
  },
};
