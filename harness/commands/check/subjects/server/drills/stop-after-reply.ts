import type { ServerDrill } from '../server-drill.js';
import { afterWarmUp, BURST, HELD_OPEN, RESTART } from './shared/parts.js';

export const stopAfterReply: ServerDrill = {
  name: 'stop-after-reply',
  group: 'stop',
  description: 'The stop signal, just after writes were answered; then the audit.',
  option: {
    given: ({ base, effects }) => base?.sections.audit ?? effects,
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
        afterWarmUp(timings, { burst: BURST, sends: 'write', headers }),
        // With a write that no fault follows, an audit that finds nothing is told from a server that lost everything.
        afterWarmUp(timings, { burst: 1, sends: 'write', headers, start: 'restarted' }),
      ],
      faults: [{ do: 'replace', when: { answered: BURST } }],
    };
  },
};
